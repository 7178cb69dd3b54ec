package e2e

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"souk/internal/testenv"
)

func TestTheWebAppsInABrowser(t *testing.T) {
	t.Parallel()
	const playwright = "node_modules/.bin/playwright"
	require.FileExists(t, "../web/"+playwright, "the web apps' packages are not installed; run `make test`")
	// Reading the directory makes Go forget a cached result when a file in it changes.
	_, err := os.ReadDir("../web/browser")
	require.NoError(t, err)

	shop := testenv.New(t)
	apps := shop.AddServer(settings{"SOUK_STOREFRONT": "on", "SOUK_ADMIN_CONSOLE": "on"})

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	tests := exec.CommandContext(ctx, playwright, "test")
	tests.Dir, tests.WaitDelay = "../web", time.Second
	tests.Env = append(os.Environ(), "TEST_URL="+apps.URL, "TEST_STAFF_EMAIL=staff@example.com", "TEST_STAFF_PASSWORD="+testenv.Password)
	output, err := tests.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
}
