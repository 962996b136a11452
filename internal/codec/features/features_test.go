package features

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccompress/ccompress/board"
)

// playRandomly visits the positions of random games, with their legal moves.
func playRandomly(t *testing.T, visit func(v *View, moves []board.Move)) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, fen := range []string{
		"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
		"rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 b EAea - 0 1",
		"n1n5/PPPk4/8/8/3pP3/8/4Kppp/5N1N b - e3 0 1",
		"QQQQQQbk/Q4Qpp/Q5QQ/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1",
	} {
		for range 15 {
			p, err := board.ParseFEN(fen)
			if err != nil {
				t.Fatal(err)
			}
			past := NewPast([2]int{random.IntN(5000), 0}, random.IntN(9000), 0)
			past.Outcome = Outcome(random.IntN(4))
			var v View
			for moves, ply := p.LegalMoves(nil), 0; len(moves) > 0 && ply < 200; moves, ply = p.LegalMoves(moves[:0]), ply+1 {
				v.Reset(&p, &past)
				visit(&v, moves)
				m := moves[random.IntN(len(moves))]
				past.Note(&p, m)
				p.Play(m)
			}
		}
	}
}

func TestSumGlancesReadsTheEntriesThatTrainingWrites(t *testing.T) {
	var table [GlanceEntries]byte
	rand.NewChaCha8([32]byte{}).Read(table[:])
	playRandomly(t, func(v *View, moves []board.Move) {
		glances, got, want := make([]Glance, len(moves)), make([]int32, len(moves)), make([]int32, len(moves))
		v.Glances(glances, moves)
		for i, g := range glances {
			for _, entry := range g {
				want[i] += Unit * int32(int8(table[entry]))
			}
		}
		if v.SumGlances(got, moves, &table); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", v.position.FEN(), got, want)
		}
	})
}

func TestSumGlimpsesReadsTheEntriesThatTrainingWrites(t *testing.T) {
	var table [GlimpseEntries]byte
	rand.NewChaCha8([32]byte{}).Read(table[:])
	playRandomly(t, func(v *View, moves []board.Move) {
		glimpses, got, want := make([]Glimpse, len(moves)), make([]int32, len(moves)), make([]int32, len(moves))
		v.Glimpses(glimpses, moves)
		for i, g := range glimpses {
			for _, entry := range g {
				want[i] += Unit * int32(int8(table[entry]))
			}
		}
		if v.SumGlimpses(got, moves, &table); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", v.position.FEN(), got, want)
		}
	})
}

// The vector kernels check no bounds.
func TestRowsLieWithinTheirTables(t *testing.T) {
	playRandomly(t, func(v *View, moves []board.Move) {
		check := func(table string, last, size int) {
			if last >= size {
				t.Fatalf("%s: row %d of %s, which has %d", v.position.FEN(), last, table, size)
			}
		}
		check("position", int(slices.Max(v.Position(nil))), PositionRows)
		v.Prepare()
		neighbors := v.Neighbors(nil)
		for _, m := range moves {
			check("squares", int(max(v.Arrival(m), v.Departure(m))), SquareRows)
			check("neighbors", v.NeighborBase(m)+int(slices.Max(neighbors)), NeighborRows)
			check("look", int(slices.Max(v.Look(nil, m))), LookRows)
			check("classes", v.Class(m), Classes)
		}
	})
}

func TestChart(t *testing.T) {
	var s [8]board.Bitboard
	random := rand.New(rand.NewPCG(2, 2))
	for i := range s {
		s[i] = board.Bitboard(random.Uint64())
	}
	var c chart
	c.draw(s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7])
	for square := range board.Square(64) {
		for i, set := range s {
			if int(c[square]>>i&1) != bit(set, square) {
				t.Fatalf("set %d differs on %v", i, square)
			}
		}
	}
}

func TestExchange(t *testing.T) {
	for fen, want := range map[string]int{
		"4k3/8/8/3n4/8/8/8/3RK3 w":       3, // loose
		"4k3/8/4p3/3n4/8/8/8/3RK3 w":     0, // not worth a rook
		"4k3/8/4p3/3n4/4P3/8/8/4K3 w":    2,
		"3rk3/8/8/3n4/8/8/3R4/3RK3 w":    3, // the second rook backs the first
		"3rk3/8/8/3n4/4K3/8/8/8 w - - 0": 0, // a king cannot take what is defended
	} {
		p, err := board.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		if got := exchange(&p, board.White, board.NewSquare(3, 4), 3, p.Occupied()); got != want {
			t.Errorf("%s: wins %d, want %d", fen, got, want)
		}
	}
}
