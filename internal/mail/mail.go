// Package mail sends plain text over SMTP.
package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

const timeout = 20 * time.Second

// ErrRejected marks a message that the server will never take, so that it is not tried again.
var ErrRejected = errors.New("the mail server rejected the recipient")

// Message is one mail to one person.
type Message struct {
	ID      string // the same for each try, so that a mailbox can drop a repeat
	To      string
	Subject string
	Body    string
}

// Sender sends through one server.
type Sender struct {
	client *gomail.Client
	from   *netmail.Address
}

// NewSender takes an smtp:// or smtps:// URL, and makes no call. A password is never sent without TLS.
func NewSender(serverURL string, from *netmail.Address) (*Sender, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "smtp" && u.Scheme != "smtps") {
		// The parser's message may quote the password.
		return nil, errors.New("must be an smtp:// or smtps:// URL")
	}
	options := []gomail.Option{gomail.WithTimeout(timeout), gomail.WithTLSPolicy(gomail.TLSOpportunistic)}
	if u.User != nil {
		password, _ := u.User.Password()
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover),
			gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	defaultPort := "587"
	if u.Scheme == "smtps" {
		options, defaultPort = append(options, gomail.WithSSL()), "465"
	}
	port, _ := strconv.Atoi(cmp.Or(u.Port(), defaultPort))
	client, err := gomail.NewClient(u.Hostname(), append(options, gomail.WithPort(port))...)
	return &Sender{client: client, from: from}, err
}

// Send returns once the server has taken the message. Its errors do not name the recipient.
func (s *Sender) Send(ctx context.Context, m Message) error {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(s.from)
	msg.ToMailAddress(&netmail.Address{Address: m.To})
	msg.SetMessageIDWithValue(m.ID + s.from.Address[strings.LastIndex(s.from.Address, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.Subject(m.Subject)
	msg.SetBodyString(gomail.TypeTextPlain, m.Body)

	err := s.client.DialAndSendWithContext(ctx, msg)
	refusal, refused := errors.AsType[*gomail.SendError](err)
	switch {
	case !refused:
		return err
	case refusal.Reason == gomail.ErrSMTPRcptTo && refusal.ErrorCode() >= 550:
		return fmt.Errorf("%w with code %d", ErrRejected, refusal.ErrorCode())
	}
	return fmt.Errorf("%s: code %d", refusal.Reason, refusal.ErrorCode())
}
