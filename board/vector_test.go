package board

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// sparse returns a set that holds each square with a chance of one in 2^halvings.
func sparse(r *rand.Rand, halvings int) Bitboard {
	set := ^Bitboard(0)
	for range halvings {
		set &= Bitboard(r.Uint64())
	}
	return set
}

func TestAttacksOfAllMatchesPlainGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 5000 {
		occupied := sparse(r, round%5)
		knights, bishops, rooks := occupied&sparse(r, 3), occupied&sparse(r, 2), occupied&sparse(r, 2)
		if got, want := attacksOfAll(knights, bishops, rooks, occupied), attacksOfAllPlain(knights, bishops, rooks, occupied); got != want {
			t.Fatalf("%x, %x and %x among %x attack %x, want %x", knights, bishops, rooks, occupied, got, want)
		}
	}
}

func TestUnfoldAppendsLikePlainGo(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for round := range 5000 {
		fans := []fan{fanAlong(r.IntN(33)-16, rank1<<24&sparse(r, 1))}
		for range round % 9 {
			from := Square(r.IntN(64))
			fans = append(fans, fanFrom(from, Piece(Queen).Attacks(from, sparse(r, 1+round%6))))
		}
		// Room for some of the moves, or all, in an array that must not change elsewhere.
		array := slices.Repeat([]Move{NullMove}, 300)
		dst := array[: round%3 : 2+r.IntN(200)]
		want := unfoldPlain(slices.Clone(dst), fans)
		if got := unfold(dst, fans); !slices.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", fans, got, want)
		}
		if rest := array[min(len(want), cap(dst)):]; slices.Min(rest) != NullMove || slices.Max(rest) != NullMove {
			t.Fatalf("%v: wrote past the last move", fans)
		}
	}
}
