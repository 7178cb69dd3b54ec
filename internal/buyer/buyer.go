// Package buyer tells who is the same person, for limits that hold for each customer.
package buyer

// Key knows a buyer by their account, their e-mail address or both. A zero field is unknown.
type Key struct {
	UserID   int64
	EmailKey string
}

// Of returns the key in a row.
func Of(userID *int64, emailKey string) Key {
	if userID == nil {
		return Key{EmailKey: emailKey}
	}
	return Key{UserID: *userID, EmailKey: emailKey}
}

// User is nil for a guest.
func (k Key) User() *int64 {
	if k.UserID == 0 {
		return nil
	}
	return &k.UserID
}

// Same is true if the account or the address is, so that signing out does not start a limit afresh.
func (k Key) Same(other Key) bool {
	return (k.UserID != 0 && k.UserID == other.UserID) || (k.EmailKey != "" && k.EmailKey == other.EmailKey)
}

// Columns lists what is known of the buyers, for a query.
func Columns(buyers []Key) (userIDs []int64, emailKeys []string) {
	for _, k := range buyers {
		if k.UserID != 0 {
			userIDs = append(userIDs, k.UserID)
		}
		if k.EmailKey != "" {
			emailKeys = append(emailKeys, k.EmailKey)
		}
	}
	return userIDs, emailKeys
}

// Tally counts what buyers have had of each thing, such as a variant or a discount.
type Tally map[int64]map[Key]int

// Add counts n more.
func (t Tally) Add(thing int64, k Key, n int) {
	if t[thing] == nil {
		t[thing] = map[Key]int{}
	}
	t[thing][k] += n
}

// Count sums what the same person has had.
func (t Tally) Count(thing int64, k Key) (total int) {
	for other, n := range t[thing] {
		if k.Same(other) {
			total += n
		}
	}
	return total
}
