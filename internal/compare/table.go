package compare

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"
)

// A table is one part of a report, in the form that text, CSV and charts share.
// Its first column is a size, and its last two are speeds.
type table struct {
	key, title string
	columns    []column
	rows       []row
}

type column struct {
	key, heading string
	decimals     int
	scale        float64 // the size of the heading's unit; 0 for 1
}

type row struct {
	name    string
	values  []float64
	skipped string
}

func (r row) size() float64 { return r.values[0] }

func (r row) speeds() (encode, decode float64) {
	return r.values[len(r.values)-2], r.values[len(r.values)-1]
}

func (r *Report) tables() []table {
	moves := table{key: "moves", title: "Moves", columns: []column{
		{"bits_per_ply", "bits/ply", 3, 0}, {"bytes_per_game", "bytes/game", 1, 0},
		{"encode_plies_per_second", "encode plies/s", 0, 0}, {"decode_plies_per_second", "decode plies/s", 0, 0},
	}}
	for _, m := range r.Moves {
		moves.rows = append(moves.rows, row{name: m.Codec, skipped: m.Skipped})
		if m.MoveFigures != nil {
			moves.fill(m.BitsPerPly, m.BytesPerGame, m.EncodeSpeed, m.DecodeSpeed)
		}
	}
	files := table{key: "files", title: "Whole file", columns: []column{
		{"bytes_per_game", "bytes/game", 1, 0}, {"bytes", "bytes", 0, 0}, {"ratio", "ratio", 2, 0},
		{"encode_bytes_per_second", "encode MB/s", 3, 1e6}, {"decode_bytes_per_second", "decode MB/s", 3, 1e6},
	}}
	for _, f := range r.Files {
		files.rows = append(files.rows, row{name: f.Codec, skipped: f.Skipped})
		if f.FileFigures != nil {
			files.fill(f.BytesPerGame, float64(f.Bytes), f.Ratio, f.EncodeSpeed, f.DecodeSpeed)
		}
	}
	positions := table{key: "positions", title: "Positions", columns: []column{
		{"mean_bytes", "mean bytes", 2, 0}, {"max_bytes", "max bytes", 0, 0},
		{"encode_positions_per_second", "encode positions/s", 0, 0}, {"decode_positions_per_second", "decode positions/s", 0, 0},
	}}
	for _, p := range r.Positions {
		positions.rows = append(positions.rows, row{name: p.Format})
		positions.fill(p.MeanBytes, float64(p.MaxBytes), p.EncodeSpeed, p.DecodeSpeed)
	}
	return slices.DeleteFunc([]table{moves, files, positions}, func(t table) bool { return len(t.rows) == 0 })
}

// fill gives the last row its values.
func (t *table) fill(values ...float64) { t.rows[len(t.rows)-1].values = values }

// inUnit converts a value to the unit of the column's heading.
func (c column) inUnit(v float64) float64 { return v / cmp.Or(c.scale, 1) }

// WriteCSV writes all the tables as one, whose first column tells them apart.
func (r *Report) WriteCSV(w io.Writer) error {
	header := []string{"table", "codec"}
	for _, t := range r.tables() {
		for _, c := range t.columns {
			if !slices.Contains(header, c.key) {
				header = append(header, c.key)
			}
		}
	}
	header = append(header, "skipped")
	records := [][]string{header}
	for _, t := range r.tables() {
		for _, row := range t.rows {
			record := make([]string, len(header))
			record[0], record[1], record[len(header)-1] = t.key, row.name, row.skipped
			for i, v := range row.values {
				record[slices.Index(header, t.columns[i].key)] = strconv.FormatFloat(v, 'f', -1, 64)
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(r)
}
