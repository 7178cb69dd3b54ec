package shop

import (
	"context"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"souk/bench/pg"
	"souk/bench/proc"
	"souk/internal/devstack"
	"souk/internal/fakestripe"
)

const maxWarnings = 5 // of each server

// Services are a new shop with no server of its own, for work that starts and kills `souk serve`.
// Rate limits and the pacing of Stripe are as in production. Mail is off.
type Services struct {
	*Shop
	RedisURL string

	stack      *devstack.Stack
	standIn    *fakestripe.Server
	stripeHTTP *httptest.Server
}

// StartServices runs them in a temporary directory.
func StartServices(ctx context.Context, binary string) (*Services, error) {
	dir, err := os.MkdirTemp("", "souk-bench-")
	if err != nil {
		return nil, err
	}
	log.Print("Starting the services of a new shop")
	s := &Services{Shop: &Shop{binary: binary, dir: dir}}
	if err := s.start(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Services) start(ctx context.Context) (err error) {
	if s.stack, err = devstack.Start(ctx, devstack.Options{Dir: s.dir, NoMail: true}); err != nil {
		return err
	}
	keys := fakestripe.Options{SecretKey: "sk_test_bench", PublishableKey: "pk_test_bench", WebhookSecret: "whsec_bench"}
	if s.standIn, err = fakestripe.New(keys); err != nil {
		return err
	}
	s.stripeHTTP = httptest.NewServer(s.standIn)
	s.stripe = s.stripeHTTP.Listener.Addr().String()
	s.db, s.RedisURL = pg.URL(s.stack.PostgresURL), s.stack.RedisURL
	s.env = proc.ShopEnv(s.stack, s.stripeHTTP.URL, keys, "SOUK_TRUSTED_PROXIES=127.0.0.1")
	if err := s.Run(ctx, "migrate"); err != nil {
		return err
	}
	if err := s.db.Exec(ctx, countStatements); err != nil {
		return err
	}
	return s.stack.WaitSearch(ctx)
}

// SendWebhooksTo points Stripe at a server, as a load balancer would. Retries follow.
func (s *Services) SendWebhooksTo(server *Server) {
	s.standIn.SendWebhooksTo("http://" + server.address + "/webhooks/stripe")
}

// Stop ends the services and deletes their data. The caller stops its servers first.
func (s *Services) Stop() {
	s.repeatWarnings()
	if s.stripeHTTP != nil {
		s.stripeHTTP.Close()
		_ = s.standIn.Close()
	}
	if s.stack != nil {
		_ = s.stack.Stop()
	}
	_ = os.RemoveAll(s.dir)
}

// repeatWarnings shows what the servers complained of, before their logs are deleted.
func (s *Services) repeatWarnings() {
	files, _ := filepath.Glob(filepath.Join(s.dir, "bench-serve-*.log"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		shown := 0
		for line := range strings.Lines(string(text)) {
			if !strings.Contains(line, `"level":"INFO"`) && shown < maxWarnings {
				log.Printf("A server logged %.400s", line)
				shown++
			}
		}
	}
}
