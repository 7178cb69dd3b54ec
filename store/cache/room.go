package cache

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

//go:embed room/*.lua
var roomScripts embed.FS

func roomScript(name string) *redis.Script {
	common, _ := roomScripts.ReadFile("room/common.lua")
	body, err := roomScripts.ReadFile("room/" + name + ".lua")
	if err != nil {
		panic(err)
	}
	return redis.NewScript(string(common) + string(body))
}

var (
	joinScript  = roomScript("join")
	visitScript = roomScript("visit")
	leaveScript = roomScript("leave")
	claimScript = roomScript("claim")
	turnScript  = roomScript("turn")
	lookScript  = roomScript("look")
)

// roomLifetime is how long a room's keys outlast its last turn.
const roomLifetime = 24 * time.Hour

// Room is one drop's line. room/common.lua describes its keys, which share a slot in a cluster.
type Room struct {
	redis  *Redis
	prefix string
	keys   []string
}

// Room makes no call.
func (r *Redis) Room(dropID int64) Room {
	room := Room{redis: r, prefix: r.prefix + "room:{" + strconv.FormatInt(dropID, 10) + "}:"}
	for _, name := range []string{"line", "head", "places", "back", "passes", "accounts", "counts"} {
		room.keys = append(room.keys, room.prefix+name)
	}
	return room
}

func (r Room) run(ctx context.Context, script *redis.Script, args ...any) *redis.Cmd {
	return script.Run(ctx, client(r.redis), r.keys, args...)
}

// Why a place was not given.
var (
	ErrRoomFull       = errors.New("the line is full")
	ErrAddressCrowded = errors.New("the address has its share of places")
	ErrJoinedTooOften = errors.New("the account has had its share of places")
)

// Arrival asks for a place.
type Arrival struct {
	Account    int64
	Place      string
	Address    string
	Lot        *float64 // from 0 to 1: where to stand among the early. Nil goes to the back.
	PerAddress int
	PerAccount int
	Capacity   int
}

// Join returns the new place, or the account's own if that still waits or has a pass.
func (r Room) Join(ctx context.Context, a Arrival) (place string, err error) {
	lot := ""
	if a.Lot != nil {
		lot = strconv.FormatFloat(*a.Lot, 'f', -1, 64)
	}
	switch place, err = r.run(ctx, joinScript, a.Account, a.Place, a.Address, lot, a.PerAddress, a.PerAccount, a.Capacity).Text(); place {
	case "full":
		return "", ErrRoomFull
	case "crowded":
		return "", ErrAddressCrowded
	case "too often":
		return "", ErrJoinedTooOften
	}
	return place, err
}

// Leave ends a place that still waits or has a pass.
func (r Room) Leave(ctx context.Context, place string) error {
	return r.run(ctx, leaveScript, place).Err()
}

// PlaceOf returns an account's latest place, or nothing.
func (r Room) PlaceOf(ctx context.Context, account int64) (string, error) {
	place, err := client(r.redis).HGet(ctx, r.prefix+"accounts", strconv.FormatInt(account, 10)).Result()
	if errors.Is(err, redis.Nil) {
		return "", nil
	}
	return place, err
}

// The states of a place. Any other is unknown to the room.
const (
	Waiting  = 'W'
	Admitted = 'P'
	Ordered  = 'O'
	Lapsed   = 'L'
)

// Standing is where one place stands.
type Standing struct {
	State    byte
	Rank     int
	Position int       // while it waits
	PassEnd  time.Time // while it is admitted
}

// Visit reads places, and notes that their holders are still there.
func (r Room) Visit(ctx context.Context, places ...string) ([]Standing, error) {
	numbers, err := r.run(ctx, visitScript, places).Int64Slice()
	standings := make([]Standing, 0, len(places))
	for found := range slices.Chunk(numbers, 3) {
		s := Standing{State: byte(found[0]), Rank: int(found[1])}
		switch s.State {
		case Waiting:
			s.Position = int(found[2])
		case Admitted:
			s.PassEnd = time.UnixMilli(found[2])
		}
		standings = append(standings, s)
	}
	return standings, err
}

// ClaimTurn is true for one caller in each interval: the short one while an open room has anyone in it.
// since is the serial of the last pass that the room knows to be spent.
func (r Room) ClaimTurn(ctx context.Context, open bool, short, long time.Duration) (since int64, ours bool, err error) {
	since, err = r.run(ctx, claimScript, short.Milliseconds(), long.Milliseconds(), open, roomLifetime.Milliseconds()).Int64()
	return since, err == nil && since >= 0, err
}

// Turn moves the line. Its tally and its spent passes must be of one instant.
type Turn struct {
	Since     int64   `json:"since"`
	Serial    int64   `json:"serial"`
	MaxPasses int     `json:"maxPasses"` // at once; -1 before the start
	Pace      float64 `json:"pace"`      // passes a second
	AwayAfter int     `json:"awayAfter"` // seconds without a visit
	// In Unix milliseconds. They are text, because Lua would write them with an exponent.
	LapsedBy int64 `json:"lapsedBy,string"`
	PassEnd  int64 `json:"passEnd,string"`

	Spent []string `json:"-"`
	Tally []byte   `json:"-"`
}

// TakeTurn ends the passes that are spent or have lapsed, and admits as many as there is then room for.
func (r Room) TakeTurn(ctx context.Context, t Turn) error {
	encoded, err := json.Marshal(t)
	if err != nil {
		return err
	}
	args := []any{encoded, t.Tally}
	for _, place := range t.Spent {
		args = append(args, place)
	}
	return r.run(ctx, turnScript, args...).Err()
}

// View is a room as a whole.
type View struct {
	Tally   string // the last turn's; empty before the first
	Cursor  int    // the rank of the first place that has not had its turn
	Waiting int
	Passes  int
	Pace    float64 // places a second, of late; -1 if it is not known
}

// Look reads the view.
func (r Room) Look(ctx context.Context) (v View, err error) {
	encoded, err := r.run(ctx, lookScript).Text()
	if err != nil {
		return v, err
	}
	return v, json.Unmarshal([]byte(encoded), &v)
}
