package features

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccompress/ccompress/board"
)

// playRandomly visits the positions of random games, with their legal moves.
func playRandomly(t *testing.T, visit func(x *Extractor, moves []board.Move)) {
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
			var x Extractor
			for moves, ply := p.LegalMoves(nil), 0; len(moves) > 0 && ply < 200; moves, ply = p.LegalMoves(moves[:0]), ply+1 {
				x.Reset(&p, &past)
				visit(&x, moves)
				m := moves[random.IntN(len(moves))]
				past.Note(&p, m)
				p.Play(m)
			}
		}
	}
}

func TestStage1LogitsReadTheWeightsThatTrainingUpdates(t *testing.T) {
	var table [NumStage1]byte
	rand.NewChaCha8([32]byte{}).Read(table[:])
	playRandomly(t, func(x *Extractor, moves []board.Move) {
		indexes, got, want := make([]Stage1Indexes, len(moves)), make([]int32, len(moves)), make([]int32, len(moves))
		x.Stage1(indexes, moves)
		for i, g := range indexes {
			for _, index := range g {
				want[i] += WeightScale * int32(int8(table[index]))
			}
		}
		if x.Stage1Logits(got, moves, &table); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", x.position.FEN(), got, want)
		}
	})
}

func TestFastLogitsReadTheWeightsThatTrainingUpdates(t *testing.T) {
	var table [NumFast]byte
	rand.NewChaCha8([32]byte{}).Read(table[:])
	playRandomly(t, func(x *Extractor, moves []board.Move) {
		indexes, got, want := make([]FastIndexes, len(moves)), make([]int32, len(moves)), make([]int32, len(moves))
		x.Fast(indexes, moves)
		for i, g := range indexes {
			for _, index := range g {
				want[i] += WeightScale * int32(int8(table[index]))
			}
		}
		if x.FastLogits(got, moves, &table); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", x.position.FEN(), got, want)
		}
	})
}

// The vector kernels check no bounds.
func TestIndexesLieWithinTheirTables(t *testing.T) {
	playRandomly(t, func(x *Extractor, moves []board.Move) {
		check := func(table string, last, size int) {
			if last >= size {
				t.Fatalf("%s: index %d of %s, which has %d", x.position.FEN(), last, table, size)
			}
		}
		check("position", int(slices.Max(x.AppendPosition(nil))), NumPosition)
		x.PrepareStage2()
		relative := x.AppendRelative(nil)
		for _, m := range moves {
			check("squares", int(max(x.Target(m), x.Origin(m))), NumSquare)
			check("relative", x.RelativeBase(m)+int(slices.Max(relative)), NumRelative)
			check("stage 2", int(slices.Max(x.AppendStage2(nil, m))), NumStage2)
			check("head buckets", x.HeadBucket(m), HeadBuckets)
		}
	})
}

func TestSquareFlags(t *testing.T) {
	var s [8]board.Bitboard
	random := rand.New(rand.NewPCG(2, 2))
	for i := range s {
		s[i] = board.Bitboard(random.Uint64())
	}
	var c squareFlags
	c.fill(s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7])
	for square := range board.Square(64) {
		for i, set := range s {
			if int(c[square]>>i&1) != bit(set, square) {
				t.Fatalf("set %d differs on %v", i, square)
			}
		}
	}
}

func TestStaticExchange(t *testing.T) {
	for fen, want := range map[string]int{
		"4k3/8/8/3n4/8/8/8/3RK3 w":       3, // undefended
		"4k3/8/4p3/3n4/8/8/8/3RK3 w":     0, // not worth a rook
		"4k3/8/4p3/3n4/4P3/8/8/4K3 w":    2,
		"3rk3/8/8/3n4/8/8/3R4/3RK3 w":    3, // the second rook backs the first
		"3rk3/8/8/3n4/4K3/8/8/8 w - - 0": 0, // a king cannot take what is defended
	} {
		p, err := board.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		if got := staticExchange(&p, board.White, board.NewSquare(3, 4), 3, p.Occupied()); got != want {
			t.Errorf("%s: wins %d, want %d", fen, got, want)
		}
	}
}
