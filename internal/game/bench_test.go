package game

import (
	"cmp"
	"os"
	"testing"
)

// benchmarkText returns the games in the file $BENCH_PGN, or else the sample.
func benchmarkText(b *testing.B) []byte {
	text := readFile(b, cmp.Or(os.Getenv("BENCH_PGN"), testdata+"sample.pgn"))
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	return text
}

func BenchmarkStarts(b *testing.B) {
	text := benchmarkText(b)
	for b.Loop() {
		Starts(text)
	}
}

func BenchmarkParse(b *testing.B) {
	for parts, name := range []string{TagsOnly: "tags", MainLine: "moves", Everything: "everything"} {
		b.Run(name, func(b *testing.B) {
			text := benchmarkText(b)
			starts := Starts(text)
			var (
				p Parser
				g Game
			)
			for b.Loop() {
				for i := range starts {
					p.Parse(&g, TextOf(text, starts, i), Parts(parts))
				}
			}
		})
	}
}
