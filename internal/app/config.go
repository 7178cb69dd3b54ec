package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"souk/internal/captcha"
	"souk/internal/httpapi"
	"souk/internal/locale"
	"souk/internal/mail"
	"souk/internal/money"
)

const settingPrefix = "SOUK_"

// Config is read from SOUK_* variables. docs/configuration.md describes each.
type Config struct {
	Listen      string   `env:"SOUK_LISTEN" envDefault:"127.0.0.1:8080"`
	PublicURL   string   `env:"SOUK_PUBLIC_URL"`
	CORSOrigins []string `env:"SOUK_CORS_ORIGINS"`

	TrustedProxies  Networks       `env:"SOUK_TRUSTED_PROXIES"`
	WebhookNetworks Networks       `env:"SOUK_WEBHOOK_NETWORKS"`
	Operations      httpapi.Policy `env:"SOUK_OPERATIONS" envDefault:"open"`
	Introspection   Switch         `env:"SOUK_INTROSPECTION" envDefault:"on"`
	Playground      Switch         `env:"SOUK_PLAYGROUND" envDefault:"on"`
	Storefront      Switch         `env:"SOUK_STOREFRONT" envDefault:"on"`
	AdminConsole    Switch         `env:"SOUK_ADMIN_CONSOLE" envDefault:"on"`

	ShopName         string           `env:"SOUK_SHOP_NAME" envDefault:"Souk"`
	Currencies       money.Currencies `env:"SOUK_CURRENCIES" envDefault:"USD,EUR,GBP,JPY,KWD,PLN,VND"`
	Locale           locale.Tag       `env:"SOUK_LOCALE" envDefault:"en"`
	TimeZone         locale.Zone      `env:"SOUK_TIME_ZONE" envDefault:"UTC"`
	ReviewModeration Switch           `env:"SOUK_REVIEW_MODERATION" envDefault:"on"`
	OrderHold        time.Duration    `env:"SOUK_ORDER_HOLD" envDefault:"15m"`

	DatabaseURL  string `env:"SOUK_DATABASE_URL"`
	DatabasePool int    `env:"SOUK_DATABASE_POOL" envDefault:"20"`
	RedisURL     string `env:"SOUK_REDIS_URL"`
	RedisPrefix  string `env:"SOUK_REDIS_PREFIX" envDefault:"souk"`
	SearchURL    string `env:"SOUK_SEARCH_URL"`
	SearchIndex  string `env:"SOUK_SEARCH_INDEX" envDefault:"souk-products"`

	ClickHouseURL string `env:"SOUK_CLICKHOUSE_URL"`

	Embeddings     Switch `env:"SOUK_EMBEDDINGS" envDefault:"on"`
	EmbeddingModel string `env:"SOUK_EMBEDDING_MODEL"`
	EmbeddingURL   string `env:"SOUK_EMBEDDING_URL"`
	EmbeddingKey   string `env:"SOUK_EMBEDDING_KEY"`
	OnnxRuntime    string `env:"SOUK_ONNX_RUNTIME"`

	ImageDir    string `env:"SOUK_IMAGE_DIR" envDefault:"images"`
	S3URL       string `env:"SOUK_S3_URL"`
	S3Region    string `env:"SOUK_S3_REGION"`
	S3AccessKey string `env:"SOUK_S3_ACCESS_KEY"`
	S3SecretKey string `env:"SOUK_S3_SECRET_KEY"`

	StripeSecretKey      string        `env:"SOUK_STRIPE_SECRET_KEY"`
	StripePublishableKey string        `env:"SOUK_STRIPE_PUBLISHABLE_KEY"`
	StripeWebhookSecret  string        `env:"SOUK_STRIPE_WEBHOOK_SECRET"`
	StripeAPIURL         string        `env:"SOUK_STRIPE_API_URL" envDefault:"https://api.stripe.com"`
	StripeRate           int           `env:"SOUK_STRIPE_RATE" envDefault:"80"`
	ReconcileEvery       time.Duration `env:"SOUK_RECONCILE_EVERY" envDefault:"1h"`

	Mail          Switch `env:"SOUK_MAIL" envDefault:"on"`
	SMTPURL       string `env:"SOUK_SMTP_URL"`
	MailFrom      string `env:"SOUK_MAIL_FROM"`
	StorefrontURL string `env:"SOUK_STOREFRONT_URL"`

	OIDCIssuer       string `env:"SOUK_OIDC_ISSUER"`
	OIDCClientID     string `env:"SOUK_OIDC_CLIENT_ID"`
	OIDCClientSecret string `env:"SOUK_OIDC_CLIENT_SECRET"`
	OIDCRedirectURL  string `env:"SOUK_OIDC_REDIRECT_URL"`

	ShortURL      string `env:"SOUK_SHORT_URL"`
	CountryHeader string `env:"SOUK_COUNTRY_HEADER"`

	CaptchaProvider captcha.Provider `env:"SOUK_CAPTCHA_PROVIDER"`
	CaptchaSiteKey  string           `env:"SOUK_CAPTCHA_SITE_KEY"`
	CaptchaSecret   string           `env:"SOUK_CAPTCHA_SECRET"`
	CaptchaURL      string           `env:"SOUK_CAPTCHA_URL"`

	MaxBodyBytes   int    `env:"SOUK_MAX_BODY_BYTES" envDefault:"1048576"`
	MaxQueryDepth  int    `env:"SOUK_MAX_QUERY_DEPTH" envDefault:"15"`
	MaxQueryCost   int    `env:"SOUK_MAX_QUERY_COST" envDefault:"250000"`
	MaxBrowsing    int    `env:"SOUK_MAX_BROWSING" envDefault:"64"`
	ResponseCache  Switch `env:"SOUK_RESPONSE_CACHE" envDefault:"on"`
	ProductCacheMB int    `env:"SOUK_PRODUCT_CACHE_MB" envDefault:"128"`

	RateLimits       Switch `env:"SOUK_RATE_LIMITS" envDefault:"on"`
	AddressBudget    int    `env:"SOUK_ADDRESS_BUDGET" envDefault:"10000000"`
	CustomerBudget   int    `env:"SOUK_CUSTOMER_BUDGET" envDefault:"5000000"`
	MaxSockets       int    `env:"SOUK_MAX_SOCKETS" envDefault:"200"`
	MaxSubscriptions int    `env:"SOUK_MAX_SUBSCRIPTIONS" envDefault:"500"`
	MaxUnpaidOrders  int    `env:"SOUK_MAX_UNPAID_ORDERS" envDefault:"10"`
	MaxUnpaidUnits   int    `env:"SOUK_MAX_UNPAID_UNITS" envDefault:"500"`

	LogLevel      slog.Level `env:"SOUK_LOG_LEVEL" envDefault:"info"`
	LogFormat     string     `env:"SOUK_LOG_FORMAT" envDefault:"json"`
	ProfileListen string     `env:"SOUK_PROFILE_LISTEN"`

	AdminEmail    string `env:"SOUK_ADMIN_EMAIL" envDefault:"admin@example.com"`
	AdminPassword string `env:"SOUK_ADMIN_PASSWORD"`
	CacheDir      string `env:"SOUK_CACHE_DIR"` // read by devstack
}

// Switch is a setting that is on or off.
type Switch bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Switch) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "on", "true", "1":
		*s = true
	case "off", "false", "0":
		*s = false
	default:
		return errors.New("must be on or off")
	}
	return nil
}

// Networks is a setting that lists addresses and CIDR ranges.
type Networks []netip.Prefix

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Networks) UnmarshalText(text []byte) error {
	for item := range strings.SplitSeq(string(text), ",") {
		item = strings.TrimSpace(item)
		network, err := netip.ParsePrefix(item)
		if address, single := netip.ParseAddr(item); single == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an address, or a range such as 10.0.0.0/8", item)
		}
		*n = append(*n, network)
	}
	return nil
}

// Settings are variables by name.
type Settings map[string]string

// SettingsOf picks the SOUK_* variables that have a value from an environment.
func SettingsOf(environ []string) Settings {
	settings := Settings(env.ToMap(environ))
	maps.DeleteFunc(settings, func(name, value string) bool { return !strings.HasPrefix(name, settingPrefix) || value == "" })
	return settings
}

// Unknown lists the names that no setting has. They are not errors, because Kubernetes adds some of its own.
func (s Settings) Unknown() []string {
	unknown := maps.Clone(s)
	for field := range reflect.TypeFor[Config]().Fields() {
		delete(unknown, field.Tag.Get("env"))
	}
	return slices.Sorted(maps.Keys(unknown))
}

// Config parses and checks the settings. Its error names each one that is wrong, and quotes no secret.
func (s Settings) Config() (Config, error) {
	// A nil map would mean the process's environment.
	variables := map[string]string{}
	maps.Copy(variables, s)
	config, err := env.ParseAsWithOptions[Config](env.Options{Environment: variables})
	if aggregate, ok := errors.AsType[env.AggregateError](err); ok {
		for i, err := range aggregate.Errors {
			if parse, ok := errors.AsType[env.ParseError](err); ok {
				field, _ := reflect.TypeFor[Config]().FieldByName(parse.Name)
				aggregate.Errors[i] = fmt.Errorf("%s: %w", field.Tag.Get("env"), parse.Err)
			}
		}
		return config, errors.Join(aggregate.Errors...)
	}
	return config, errors.Join(err, config.check())
}

var (
	originPattern = regexp.MustCompile(`^(\*|https?://(\*\.)?[^/*\s]+)$`)
	indexPattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,99}$`)
	shortPattern  = regexp.MustCompile(`^https?://[a-z0-9.-]+(:\d+)?$`)
)

func (c *Config) check() error {
	var errs []error
	expect := func(ok bool, name, rule string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf("%s: %s", name, fmt.Sprintf(rule, args...)))
		}
	}
	within := func(name string, value, least, most int) {
		expect(least <= value && value <= most, name, "must be from %d to %d", least, most)
	}

	_, _, err := net.SplitHostPort(c.Listen)
	expect(err == nil, "SOUK_LISTEN", "must be HOST:PORT")
	for i, origin := range c.CORSOrigins {
		c.CORSOrigins[i] = strings.TrimSpace(origin)
		expect(originPattern.MatchString(c.CORSOrigins[i]), "SOUK_CORS_ORIGINS",
			"%q is not * or an origin such as https://shop.example.com, with no path", origin)
	}
	for i, code := range c.Currencies {
		c.Currencies[i], err = money.ParseCurrency(strings.TrimSpace(string(code)))
		expect(err == nil, "SOUK_CURRENCIES", "%v", err)
		expect(err != nil || slices.Index(c.Currencies, c.Currencies[i]) == i, "SOUK_CURRENCIES", "%s is given twice", code)
	}
	expect(c.OrderHold >= time.Second, "SOUK_ORDER_HOLD", "must be at least 1s")
	expect(c.SearchURL == "" || isWebURL(c.SearchURL), "SOUK_SEARCH_URL", "must be an http or https URL")
	expect(indexPattern.MatchString(c.SearchIndex), "SOUK_SEARCH_INDEX", "must be lower-case letters, digits, - and _")
	expect(c.ClickHouseURL == "" || isWebURL(c.ClickHouseURL), "SOUK_CLICKHOUSE_URL", "must be an http or https URL")
	expect(isWebURL(c.StripeAPIURL), "SOUK_STRIPE_API_URL", "must be an http or https URL")
	// Every buyer is sent this one.
	expect(c.StripePublishableKey == "" || strings.HasPrefix(c.StripePublishableKey, "pk_"),
		"SOUK_STRIPE_PUBLISHABLE_KEY", "must start with pk_")
	expect(c.LogFormat == "json" || c.LogFormat == "text", "SOUK_LOG_FORMAT", "must be json or text")
	expect(c.ReconcileEvery == 0 || c.ReconcileEvery >= time.Second, "SOUK_RECONCILE_EVERY", "must be 0 or at least 1s")
	expect(c.StorefrontURL == "" || isWebURL(c.StorefrontURL), "SOUK_STOREFRONT_URL", "must be an http or https URL")
	expect(c.PublicURL == "" || isWebURL(c.PublicURL), "SOUK_PUBLIC_URL", "must be an http or https URL")
	c.PublicURL = strings.TrimRight(cmp.Or(c.PublicURL, "http://"+c.Listen), "/")
	if c.EmbeddingURL != "" {
		expect(isWebURL(c.EmbeddingURL), "SOUK_EMBEDDING_URL", "must be an http or https URL")
		expect(c.EmbeddingModel != "", "SOUK_EMBEDDING_MODEL", "must be set with SOUK_EMBEDDING_URL")
	}
	if c.OIDCIssuer+c.OIDCClientID != "" {
		expect(isWebURL(c.OIDCIssuer), "SOUK_OIDC_ISSUER", "must be an http or https URL")
		expect(c.OIDCClientID != "", "SOUK_OIDC_CLIENT_ID", "must be set with SOUK_OIDC_ISSUER")
		expect(c.OIDCRedirectURL != "", "SOUK_OIDC_REDIRECT_URL", "must be set with SOUK_OIDC_ISSUER")
	}
	if c.ShortURL != "" {
		c.ShortURL = strings.ToLower(strings.TrimRight(c.ShortURL, "/"))
		expect(shortPattern.MatchString(c.ShortURL), "SOUK_SHORT_URL", "must be an origin such as https://sho.example, with no path")
		expect(!strings.EqualFold(hostOf(c.ShortURL), hostOf(c.PublicURL)), "SOUK_SHORT_URL", "must have another host than SOUK_PUBLIC_URL")
	}
	if c.CaptchaProvider != "" {
		expect(c.CaptchaSiteKey != "", "SOUK_CAPTCHA_SITE_KEY", "must be set with SOUK_CAPTCHA_PROVIDER")
		expect(c.CaptchaSecret != "", "SOUK_CAPTCHA_SECRET", "must be set with SOUK_CAPTCHA_PROVIDER")
		expect(c.CaptchaURL == "" || isWebURL(c.CaptchaURL), "SOUK_CAPTCHA_URL", "must be an http or https URL")
	}
	_, err = c.mailSender()
	errs = append(errs, err)
	within("SOUK_STRIPE_RATE", c.StripeRate, 0, 1_000_000)
	within("SOUK_DATABASE_POOL", c.DatabasePool, 10, 1000)
	within("SOUK_MAX_BODY_BYTES", c.MaxBodyBytes, 1<<10, 1<<30)
	within("SOUK_MAX_QUERY_DEPTH", c.MaxQueryDepth, 1, 100)
	within("SOUK_MAX_QUERY_COST", c.MaxQueryCost, 1, 1_000_000_000)
	within("SOUK_MAX_BROWSING", c.MaxBrowsing, 1, 1_000_000)
	within("SOUK_ADDRESS_BUDGET", c.AddressBudget, 1, 2_000_000_000)
	within("SOUK_CUSTOMER_BUDGET", c.CustomerBudget, 1, 2_000_000_000)
	within("SOUK_MAX_SOCKETS", c.MaxSockets, 1, 1_000_000)
	within("SOUK_MAX_SUBSCRIPTIONS", c.MaxSubscriptions, 1, 1_000_000)
	within("SOUK_MAX_UNPAID_ORDERS", c.MaxUnpaidOrders, 1, 1000)
	within("SOUK_MAX_UNPAID_UNITS", c.MaxUnpaidUnits, 1, 1_000_000_000)
	within("SOUK_PRODUCT_CACHE_MB", c.ProductCacheMB, 1, 1<<20)
	return errors.Join(errs...)
}

// mailSender is nil for a shop that sends no mail.
func (c Config) mailSender() (*mail.Sender, error) {
	if !c.Mail || c.SMTPURL == "" {
		return nil, nil
	}
	from, err := netmail.ParseAddress(c.MailFrom)
	if err != nil {
		return nil, errors.New("SOUK_MAIL_FROM: must be an address, as in Shop <orders@example.com>, when SOUK_SMTP_URL is set")
	}
	sender, err := mail.NewSender(c.SMTPURL, from)
	if err != nil {
		return nil, fmt.Errorf("SOUK_SMTP_URL: %w", err)
	}
	return sender, required("SOUK_STOREFRONT_URL", c.StorefrontURL)
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// hostOf is empty for what is not a URL.
func hostOf(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// CheckServing names what a server needs and lacks. Other commands need less.
func (c Config) CheckServing() error {
	return errors.Join(
		required("SOUK_DATABASE_URL", c.DatabaseURL),
		required("SOUK_REDIS_URL", c.RedisURL),
		c.checkStripe(),
	)
}

func (c Config) checkStripe() error {
	return errors.Join(
		required("SOUK_STRIPE_SECRET_KEY", c.StripeSecretKey),
		required("SOUK_STRIPE_PUBLISHABLE_KEY", c.StripePublishableKey),
		// With an empty secret, anyone could sign a webhook.
		required("SOUK_STRIPE_WEBHOOK_SECRET", strings.TrimSpace(c.StripeWebhookSecret)),
	)
}

func required(name, value string) error {
	if value == "" {
		return fmt.Errorf("%s: must be set", name)
	}
	return nil
}

// Logger writes structured logs to out.
func (c Config) Logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "text" {
		return slog.New(slog.NewTextHandler(out, options))
	}
	return slog.New(slog.NewJSONHandler(out, options))
}
