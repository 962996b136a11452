package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/parquet-go/parquet-go"

	"github.com/ccompress/ccompress/internal/game"
)

const games = `[Event "=1+1"]
[Date "2024.03.09"]
[White "A \"B\""]
[Black "` + "\xc9\x1b\x9b" + `"]
[Result "1-0"]
[WhiteElo "2400"]
[BlackElo "?"]
[WhiteRatingDiff "-5"]
[Board "1"]
[Board "2"]

1. e4 { [%eval 0.3] [%clk 0:03:00.5] } 1... e5 2. Qh5 { [%eval #-2] [%clk 1:00:00] } 1-0

[Date "2024.??.??"]
[FEN "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"]

1. O-O Kd7 {-1.50/12 0.1s} 2. a8=Q Kd9 *

[Event "No moves"]
`

// write exports a text, a game at a time, with no more than the writer needs.
func write(t *testing.T, format Format, list, text string) []byte {
	t.Helper()
	var columns []Column
	if list != "" {
		var err error
		if columns, err = AppendColumns(nil, list); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	w := NewWriter(&out, format, columns, game.Charset{}, 2)
	starts := game.Starts([]byte(text))
	for i := range starts {
		var g *game.Game
		if !w.Need().IsEmpty() {
			g = new(game.Game)
			new(game.Parser).ParseNeeded(g, game.TextOf([]byte(text), starts, i), w.Need())
		}
		rows := w.NewRows()
		rows.Add(int64(i+1), g)
		if err := rows.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		format              Format
		columns, text, want string
	}{
		{JSONLines, "", games, `{"number":1,"tags":{"Event":"=1+1","Date":"2024.03.09","White":"A \"B\"","Black":"É\u001b›","Result":"1-0","WhiteElo":"2400","BlackElo":"?","WhiteRatingDiff":"-5","Board":"1"},"fen":null,"result":"1-0","moves":["e4","e5","Qh5"],"uci":["e2e4","e7e5","d1h5"],"clocks":[180.5,null,3600],"evals":[30,null,null],"mates":[null,null,-2]}
{"number":2,"tags":{"Date":"2024.??.??","FEN":"4k3/P7/8/8/8/8/8/4K2R w K - 0 1"},"fen":"4k3/P7/8/8/8/8/8/4K2R w K - 0 1","result":"*","moves":["O-O","Kd7","a8=Q"],"uci":["e1g1","e8d7","a7a8q"],"clocks":[null,null,null],"evals":[null,150,null],"mates":[null,null,null],"error":"ply 4, \"Kd9\": not a move in algebraic notation"}
{"number":3,"tags":{"Event":"No moves"},"fen":null,"result":null,"moves":[],"uci":[],"clocks":[],"evals":[],"mates":[]}
`},
		{JSONLines, "number", games, "{\"number\":1}\n{\"number\":2}\n{\"number\":3}\n"},
		{JSONLines, "white_elo,date,tag:board", games, `{"WhiteElo":2400,"Date":"2024-03-09","board":"1"}
{"WhiteElo":null,"Date":null,"board":null}
{"WhiteElo":null,"Date":null,"board":null}
`},
		{JSONLines, "", "", ""},
		{CSV, "event,white,WhiteRatingDiff,result,moves,clocks", games, `Event,White,WhiteRatingDiff,result,moves,clocks
'=1+1,"A ""B""",-5,1-0,e4 e5 Qh5,"[180.5,null,3600]"
,,,*,O-O Kd7 a8=Q,"[null,null,null]"
No moves,,,,,[]
`},
		// A value that does not fit its column's type is kept among the other tags.
		{CSV, "Date,BlackElo,tags", "[Date \"2024.??.??\"]\n[BlackElo \"7\"]\n*", "Date,BlackElo,tags\n,7,\"{\"\"Date\"\":\"\"2024.??.??\"\"}\"\n"},
		{CSV, "ECO,tags", "[Event \"E\"] " + strings.Repeat("[ECO \"A00\"] [ECO \"B00\"] ", fewTags) + "*", "ECO,tags\nA00,\"{\"\"Event\"\":\"\"E\"\"}\"\n"},
		{CSV, "Site", games, "Site\n\"\"\n\"\"\n\"\"\n"},
		{CSV, "number,tag:@a", "", "number,'@a\n"},
		{JSONLines, "uci", "[Variant \"Chess960\"]\n[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"]\n1. O-O *", "{\"uci\":[\"e1h1\"]}\n"},
	} {
		if got := string(write(t, c.format, c.columns, c.text)); got != c.want {
			t.Errorf("%s of %q:\n%s\nwant:\n%s", c.format, c.columns, got, c.want)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	for value, want := range map[string]string{
		"=cmd": "'=cmd", "+1": "'+1", "-1+2": "'-1+2", "@SUM(1)": "'@SUM(1)", "\t=1": "'\t=1", " =1": "' =1", "-": "-", "a=1": "a=1",
	} {
		rows, err := csv.NewReader(bytes.NewReader(write(t, CSV, "White,number", fmt.Sprintf("[White \"%s\"]\n*", value)))).ReadAll()
		if err != nil || rows[1][0] != want {
			t.Errorf("%q gave %q, %v; want %q", value, rows, err, want)
		}
	}
}

func TestParquet(t *testing.T) {
	type record struct {
		Number   *int64            `parquet:"number"`
		Event    *string           `parquet:"Event"`
		Date     *int32            `parquet:"Date"`
		WhiteElo *int32            `parquet:"WhiteElo"`
		Tags     map[string]string `parquet:"tags"`
		Moves    []string          `parquet:"moves,list"`
		Clocks   []*float64        `parquet:"clocks,list"`
		Mates    []*int32          `parquet:"mates,list"`
	}
	file := write(t, Parquet, "", games)
	got, err := parquet.Read[record](bytes.NewReader(file), int64(len(file)))
	want := []record{
		{new(int64(1)), new("=1+1"), new(int32(19791)), new(int32(2400)), map[string]string{"BlackElo": "?", "Board": "1"},
			[]string{"e4", "e5", "Qh5"}, []*float64{new(180.5), nil, new(3600.0)}, []*int32{nil, nil, new(int32(-2))}},
		{new(int64(2)), nil, nil, nil, map[string]string{"Date": "2024.??.??", "FEN": "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"},
			[]string{"O-O", "Kd7", "a8=Q"}, make([]*float64, 3), make([]*int32, 3)},
		{new(int64(3)), new("No moves"), nil, nil, map[string]string{}, []string{}, []*float64{}, []*int32{}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		text, _ := json.Marshal(got)
		t.Errorf("got %s, %v", text, err)
	}
}

func TestEmptyParquetHasItsColumns(t *testing.T) {
	data := write(t, Parquet, "", "")
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, field := range file.Schema().Fields() {
		names = append(names, field.Name())
	}
	if file.NumRows() != 0 || !slices.Equal(names, ColumnNames()) {
		t.Errorf("got %d rows of %v", file.NumRows(), names)
	}
}

func TestBadColumns(t *testing.T) {
	for _, list := range []string{"", "moves,", "elo", "tag:", "White,white", "tag:moves,moves"} {
		if _, err := AppendColumns(nil, list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}

// Whatever the text, each format must hold one valid row for each game.
func FuzzExport(f *testing.F) {
	f.Add(games)
	f.Add("[\xff \"\\\"\u202e\"]\n[\xc3\xbf \"\"]\n1. e4 {[%clk 99999999:00:00] [%eval 1e30]} --")
	f.Fuzz(func(t *testing.T, text string) {
		want := len(game.Starts([]byte(text)))
		lines := slices.Collect(bytes.Lines(write(t, JSONLines, "", text)))
		for _, line := range lines {
			if !json.Valid(line) || bytes.ContainsFunc(line[:len(line)-1], unicode.IsControl) {
				t.Errorf("bad line %q", line)
			}
		}
		rows, csvErr := csv.NewReader(bytes.NewReader(write(t, CSV, "", text))).ReadAll()
		data := write(t, Parquet, "", text)
		file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
		if err := cmp.Or(csvErr, err); err != nil {
			t.Fatal(err)
		}
		if len(lines) != want || len(rows)-1 != want || file.NumRows() != int64(want) {
			t.Errorf("%d games gave %d, %d and %d rows", want, len(lines), len(rows)-1, file.NumRows())
		}
	})
}

func FuzzColumns(f *testing.F) {
	f.Add("white_elo, moves,tag:Annotator")
	f.Add("tags,tag:\"\xff,tag:result")
	f.Fuzz(func(t *testing.T, list string) {
		columns, err := AppendColumns(nil, list)
		if err != nil {
			return
		}
		rows, err := csv.NewReader(bytes.NewReader(write(t, CSV, list, games))).ReadAll()
		if err != nil || len(columns) != strings.Count(list, ",")+1 || len(rows[0]) != len(columns) {
			t.Errorf("%d columns gave %q, %v", len(columns), rows, err)
		}
		for line := range bytes.Lines(write(t, JSONLines, list, games)) {
			if !json.Valid(line) {
				t.Errorf("bad line %q", line)
			}
		}
	})
}
