package clickhouse

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"time"

	"souk/store"
)

// Rows with one key are merged some day, and until then by FINAL. So a row that is sent twice counts once.
var tables = []string{
	`CREATE TABLE IF NOT EXISTS souk_sales (
		serial Int64, happened_at DateTime('UTC'), currency String, product_id Int64, category_id Int64, link_id Int64,
		orders Int64, units Int64, gross Int64, refunds Int64
	) ENGINE = ReplacingMergeTree PARTITION BY toYear(happened_at) ORDER BY (currency, happened_at, serial)`,

	`CREATE TABLE IF NOT EXISTS souk_events (
		id UUID, visitor_id UUID, day Date, kind String, product_id Int64, query String, results Int32
	) ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY (visitor_id, id)`,
}

// CreateTables makes those that are missing. Once that has worked it sends nothing.
func (c *Client) CreateTables(ctx context.Context) error {
	if c.hasTables.Load() {
		return nil
	}
	for _, table := range tables {
		if err := c.write(ctx, strings.NewReader(table)); err != nil {
			return err
		}
	}
	c.hasTables.Store(true)
	return nil
}

// InsertSales is safe to repeat.
func (c *Client) InsertSales(ctx context.Context, rows []store.SalesAfterRow) error {
	return insert(ctx, c, "souk_sales", rows, func(r store.SalesAfterRow) map[string]any {
		return map[string]any{
			"serial": r.Serial, "happened_at": r.HappenedAt.Unix(), "currency": r.Currency,
			"product_id": r.ProductID, "category_id": r.CategoryID, "link_id": r.LinkID,
			"orders": r.Orders, "units": r.Units, "gross": r.Gross, "refunds": r.Refunds,
		}
	})
}

// InsertEvents is safe to repeat.
func (c *Client) InsertEvents(ctx context.Context, rows []store.VisitorEventsAfterRow) error {
	return insert(ctx, c, "souk_events", rows, func(r store.VisitorEventsAfterRow) map[string]any {
		return map[string]any{
			"id": r.ID, "visitor_id": r.VisitorID, "day": r.Day.Format(time.DateOnly), "kind": r.Kind,
			"product_id": r.ProductID, "query": r.Query, "results": r.Results,
		}
	})
}

// insert sends values as data, so what a visitor typed is never part of a statement.
func insert[Row any](ctx context.Context, c *Client, table string, rows []Row, columns func(Row) map[string]any) error {
	body := bytes.NewBufferString("INSERT INTO " + table + " FORMAT JSONEachRow\n")
	lines := json.NewEncoder(body)
	for _, row := range rows {
		if err := lines.Encode(columns(row)); err != nil {
			return err
		}
	}
	return c.write(ctx, body)
}

// TrimEvents deletes the days before the oldest.
func (c *Client) TrimEvents(ctx context.Context, oldest time.Time) error {
	if err := c.CreateTables(ctx); err != nil {
		return err
	}
	old, err := read[struct{ Day string }](ctx, c, "SELECT DISTINCT day FROM souk_events WHERE day < "+quoteDay(oldest))
	for _, row := range old {
		if err := c.write(ctx, strings.NewReader("ALTER TABLE souk_events DROP PARTITION "+quote(row.Day))); err != nil {
			return err
		}
	}
	return err
}
