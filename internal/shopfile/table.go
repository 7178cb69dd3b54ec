package shopfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var totalLabel = regexp.MustCompile(`^(Grand [Tt]otal|Totals?|TOTALS?|Sum|SUM):?$`)

// table is a CSV file whose header has been read.
type table struct {
	*reading
	dialect dialect
	header  *header
	records *records

	usualWidth int // of the first row, or 0 before it
}

// scan yields the rows that hold data, with the cells that the dialect reads.
func (t *table) scan(yield func(row) error) error {
	cells := make([]string, len(t.header.kept))
	for {
		rec, err := t.records.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if t.passOver(rec) {
			continue
		}

		r := row{line: rec.line, cells: cells, defect: t.misfit(rec)}
		for slot, position := range t.header.kept {
			if r.defect != "" && slot+1 == t.header.countFromEnd.slot {
				position += max(len(rec.cells)-len(t.header.cells), 0)
			}
			cells[slot] = ""
			if position < len(rec.cells) {
				cells[slot] = rec.cells[position]
			}
			if strings.IndexByte(cells[slot], 0) >= 0 {
				r.defect, r.defectAt = holdsNUL, t.header.cells[t.header.kept[slot]]
				cells[slot] = strings.ReplaceAll(cells[slot], "\x00", "")
			}
		}
		if err := yield(r); err != nil {
			return err
		}
	}
}

// passOver is true of empty rows, notes, totals, and the header where joined files repeat it.
func (t *table) passOver(rec record) bool {
	first := slices.IndexFunc(rec.cells, filled)
	if first < 0 || slices.EqualFunc(rec.cells, t.header.cells, sameName) {
		return true
	}
	label, others := strings.TrimSpace(rec.cells[first]), rec.cells[first+1:]
	switch {
	case !slices.ContainsFunc(others, filled):
		t.warn(row{line: rec.line}, column{}, "passed over as a note, since it holds only %.60q", label)
	case totalLabel.MatchString(label) && !slices.ContainsFunc(others, wordy):
		t.warn(row{line: rec.line}, column{}, "passed over as a row of totals")
	default:
		return false
	}
	return true
}

func filled(cell string) bool { return cell != "" && strings.TrimSpace(cell) != "" }

func wordy(cell string) bool { return strings.Trim(cell, "0123456789.,-$€£ ") != "" }

func sameName(cell, name string) bool { return strings.TrimLeft(cell, "\ufeff") == name }

// misfit says why a row's cells cannot be trusted to stand under their headers.
func (t *table) misfit(rec record) string {
	have, want := len(rec.cells), len(t.header.cells)
	if t.usualWidth == 0 {
		t.usualWidth = have
	}
	switch {
	case have > want && (have != t.usualWidth || slices.ContainsFunc(rec.cells[want:], filled)):
		return fmt.Sprintf("the row has %d cells and the header %d; put quotes around a cell that holds %q",
			have, want, t.records.csv.Comma)
	case have < want && !rec.ended && t.usualWidth >= want:
		return fmt.Sprintf("the file ends after %d of this row's %d cells; it seems to be cut off", have, want)
	case have < want && t.header.keys[want-1] != "":
		t.warnOnce(row{line: rec.line}, column{}, "a row has fewer cells than the header; the last ones are read as blank")
	}
	return ""
}
