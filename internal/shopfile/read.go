package shopfile

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"souk/internal/fault"
)

// dialect is what differs between formats.
type dialect interface {
	format() Format
	// file says, while the file is scanned, which group a row belongs to.
	file(row) filing
	// build turns a group into a product or an order and hands it over, or reports why not.
	build(*group) error
	maxRows() int
}

// reading is the state of one call to Read.
type reading struct {
	Options
	handler  Handler
	marks    decimalMarks
	dates    dateOrders
	refused  bool // the group being built has a bad row
	reported map[string]bool
}

// Read finds the file's format from its content and hands what it holds to h. It reads the whole file
// first, so one that is unreadable, a fault with the code Invalid, hands over no product or order.
func Read(ctx context.Context, r io.Reader, o Options, h Handler) (Format, error) {
	rd := &reading{Options: o, handler: h, reported: map[string]bool{}}
	if err := o.check(); err != nil {
		return "", err
	}
	text, sample, err := openText(r)
	if err != nil {
		return "", err
	}

	var d dialect
	var scan func(yield func(row) error) error
	if bytes.HasPrefix(bytes.TrimSpace(sample), []byte("{")) {
		d = &jsonLines{rd}
		scan = func(yield func(row) error) error { return scanLines(text, yield) }
	} else {
		t, err := rd.openTable(text, sample)
		if err != nil {
			return "", err
		}
		d, scan = t.dialect, t.scan
	}

	switch {
	case d.format() == Orders && h.Order == nil:
		return Orders, unreadable("the file holds orders, not products")
	case d.format() != Orders && h.Product == nil:
		return d.format(), unreadable("the file holds products, not orders")
	}
	return d.format(), gather(ctx, d, scan, func(g *group) error {
		rd.refused = false
		if g.tooLarge {
			rd.fail(g.rows[0], column{}, "this starts more than %d rows or %d MiB for one product or order",
				d.maxRows(), maxGroupBytes>>20)
			return nil
		}
		return d.build(g)
	})
}

func (o Options) check() error {
	switch {
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return unreadable(`the decimal mark must be "." or ","`)
	case o.DateOrder != "" && o.DateOrder != dayFirst && o.DateOrder != monthFirst:
		return unreadable(`the date order must be "dmy" or "mdy"`)
	}
	return nil
}

func unreadable(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

func (rd *reading) report(p Problem) {
	rd.refused = rd.refused || !p.Warning
	if rd.handler.Problem != nil {
		rd.handler.Problem(p)
	}
}

func (rd *reading) fail(r row, c column, format string, args ...any) {
	rd.report(Problem{Line: r.line, Column: c.header, Message: fmt.Sprintf(format, args...)})
}

func (rd *reading) warn(r row, c column, format string, args ...any) {
	rd.report(Problem{Line: r.line, Column: c.header, Message: fmt.Sprintf(format, args...), Warning: true})
}

// warnOnce is for what holds for a whole file, and would otherwise bury the other problems.
func (rd *reading) warnOnce(r row, c column, message string) {
	if !rd.reported[message] {
		rd.reported[message] = true
		rd.warn(r, c, "%s (said once for the whole file)", message)
	}
}

// sound reports the rows that could not be split into cells, and returns the others.
func (rd *reading) sound(rows []row) []row {
	kept := rows[:0]
	for _, r := range rows {
		if r.defect == "" {
			kept = append(kept, r)
		} else {
			rd.fail(r, column{header: r.defectAt}, "%s", r.defect)
		}
	}
	return kept
}

func (rd *reading) handOver(p *Product) error {
	if len(p.Variants) > maxVariants {
		rd.fail(row{line: p.Variants[maxVariants].Line}, column{}, "a product has at most %d variants", maxVariants)
	}
	if rd.refused {
		return nil
	}
	return rd.handler.Product(p)
}
