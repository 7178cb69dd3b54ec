package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"souk/bench/drop"
	"souk/bench/shop"
)

type options struct {
	binary, dir, url, harness string
	pid                       int
	only                      []string
	paced                     bool

	products, subscriptions     int
	connections, crowd, runs    int
	duration, warmup, jitWarmup time.Duration

	links int
	skew  float64
	drop  drop.Plan

	sizes                   []int
	sizesDir, sharedBuffers string
	sizesHistory            int
	sizesSkew               float64
}

func parseOptions() (options, error) {
	var o options
	flag.StringVar(&o.binary, "souk", "bin/souk", "the program to measure")
	flag.StringVar(&o.dir, "dir", "", "use the seeded shop that 'souk dev' runs in this directory; needs -url")
	flag.StringVar(&o.url, "url", "", "where that shop listens, as in http://127.0.0.1:8080")
	flag.IntVar(&o.pid, "pid", 0, "that shop's process, to measure its memory")
	flag.StringVar(&o.harness, "harness", "", "the folder holding vendure/ and floor/, to measure them too")
	only := flag.String("only", "", "a comma-separated choice of "+strings.Join(scenarioNames(), ", "))
	flag.IntVar(&o.products, "products", 10_000, "the size of the catalog to seed")
	flag.IntVar(&o.subscriptions, "subscriptions", 5_000, "how many to hold open")
	flag.IntVar(&o.connections, "connections", 16, "concurrent clients")
	flag.IntVar(&o.crowd, "crowd", 64, "concurrent clients in a further run of each order scenario; 0 for none")
	flag.BoolVar(&o.paced, "paced", true, "also run some scenarios at a fixed rate, half of their peak")
	flag.IntVar(&o.runs, "runs", 1, "timed runs of each scenario; the one with the median rate is reported")
	flag.DurationVar(&o.duration, "duration", 10*time.Second, "the length of a timed run")
	flag.DurationVar(&o.warmup, "warmup", 2*time.Second, "untimed load before a scenario")
	flag.DurationVar(&o.jitWarmup, "jit-warmup", 30*time.Second, "the same, where Node or OpenSearch does the work")
	flag.IntVar(&o.links, "links", 10_000_000, "how many short links to store")
	flag.Float64Var(&o.skew, "links-skew", 1.01, "the exponent of the Zipf law by which they are read; above 1")
	flag.IntVar(&o.drop.Buyers, "drop-buyers", 50_000, "how many come to the drop")
	flag.IntVar(&o.drop.Units, "drop-units", 500, "how many units it sells")
	flag.Float64Var(&o.drop.ArrivalRate, "drop-rate", 300, "buyers who arrive each second")
	flag.Float64Var(&o.drop.PageRate, "drop-page-rate", 100, "ordinary product pages read each second meanwhile")
	flag.DurationVar(&o.drop.Quiet, "drop-quiet", 20*time.Second, "how long those are timed before anyone arrives")
	flag.DurationVar(&o.drop.Hold, "drop-hold", 10*time.Second, "how long a pass lasts, and an unpaid order; at least 5s")
	flag.DurationVar(&o.drop.Jitter, "drop-jitter", 3*time.Second, "the spread of buyers' retries once their server is killed")
	flag.Uint64Var(&o.drop.Seed, "drop-seed", 1, "decides when each buyer comes and how they behave")
	flag.Func("sizes", "compare shops with these numbers of products, smallest first, as in 10000,1000000; needs -sizes-dir", o.parseSizes)
	flag.StringVar(&o.sizesDir, "sizes-dir", "", "where their data is kept, for the next run too")
	flag.IntVar(&o.sizesHistory, "sizes-history", 10, "their users, and their past orders, for each product")
	flag.Float64Var(&o.sizesSkew, "sizes-skew", 1.01, "the exponent of the Zipf law by which their products are chosen; above 1")
	flag.StringVar(&o.sharedBuffers, "sizes-buffers", "6GB", "Postgres's shared_buffers for them")
	flag.Parse()
	if *only != "" {
		o.only = strings.Split(*only, ",")
	}
	return o, o.check()
}

func (o *options) parseSizes(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < shop.MinProducts {
			return fmt.Errorf("each must be a number, at least %d", shop.MinProducts)
		}
		o.sizes = append(o.sizes, size)
	}
	return nil
}

func (o options) check() error {
	switch {
	case (o.sizes == nil) != (o.sizesDir == "") || o.sizesSkew <= 1:
		return errors.New("-sizes and -sizes-dir go together, and -sizes-skew must be above 1")
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: -only chooses scenarios", flag.Arg(0))
	case (o.dir == "") != (o.url == ""):
		return errors.New("-dir and -url go together")
	case o.products < shop.MinProducts:
		return fmt.Errorf("-products must be at least %d", shop.MinProducts)
	case min(o.connections, o.runs, o.subscriptions) < 1 || o.duration <= 0:
		return errors.New("-connections, -runs, -subscriptions and -duration must be positive")
	case o.links < 1 || o.skew <= 1:
		return errors.New("-links must be positive, and -links-skew above 1")
	case o.drop.Units < 2 || o.drop.Buyers < 2*o.drop.Units:
		return errors.New("-drop-units must be at least 2, and -drop-buyers at least twice that, for the drop to sell out")
	case min(o.drop.ArrivalRate, o.drop.PageRate) <= 0 || min(o.drop.Quiet, o.drop.Jitter) <= 0:
		return errors.New("-drop-rate, -drop-page-rate, -drop-quiet and -drop-jitter must be positive")
	case o.drop.Hold < 5*time.Second:
		return errors.New("-drop-hold must be at least 5s")
	}
	for _, name := range o.only {
		if !slices.Contains(scenarioNames(), name) {
			return fmt.Errorf("-only: %q is not one of %s", name, strings.Join(scenarioNames(), ", "))
		}
	}
	if o.harness == "" {
		return nil
	}
	_, noPeer := os.Stat(filepath.Join(o.harness, "vendure"))
	_, noFloor := os.Stat(filepath.Join(o.harness, "floor"))
	return errors.Join(noPeer, noFloor)
}

func (o options) wants(scenario string) bool {
	return o.only == nil || slices.Contains(o.only, scenario)
}
