package tags

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// The kinds of value in a position, which has a mix.Coder of its own.
const (
	kindEmpty mix.Kind = iota
	kindPawn
	kindPiece
	kindState
	kindEnPassant
	positionKinds
)

// cheapSquareContexts is how many of a square's contexts a cheap coder mixes.
// One alone would take twice the bits.
const cheapSquareContexts = 5

func positionConfig(tableBits int) mix.Config {
	return mix.Config{Kinds: int(positionKinds), Contexts: mix.MaxContexts, TableBits: tableBits}
}

// A positionCoder codes the positions of FEN tags by context mixing. Its priors
// know the positions of real games, and it learns what those of a block have in
// common: a book's are all a few moves from one start, or have one material, or
// each follow the last.
type positionCoder struct {
	mix       *mix.Coder // made for the first position
	priors    string
	tableBits int
	contexts  int

	last    fen
	turns   uint64 // a bit for each recent position: whether Black was to move
	history uint64 // a bit for each recent value: whether it was coded here
	tail    column
}

func newPositionCoder(priors string, cheap bool, tableBits int) *positionCoder {
	m := &positionCoder{priors: priors, tableBits: tableBits + 2, contexts: mix.MaxContexts}
	m.tail = column{role: roleOther, side: noSide, stats: &tagStats{hash: mix.HashText("fen tail")}}
	if cheap {
		m.contexts = cheapSquareContexts
	}
	return m
}

func (m *positionCoder) code(c *coder.Coder, f *fen) {
	if m.mix == nil {
		m.mix = mix.New(positionConfig(m.tableBits), m.priors)
	}
	s := scan{fen: f, last: &m.last}
	// The home ranks say the most about the rest, so they come first.
	for _, rank := range [8]int{0, 7, 1, 6, 2, 5, 3, 4} {
		s.startRank(rank)
		for file := range 8 {
			square := 8*rank + file
			f.squares[square] = m.codeSquare(c, &s, file, f.squares[square])
			s.add(file, f.squares[square])
		}
	}
	m.codeState(c, &s)
	m.last = *f
}

// A scan is what the squares so far show of a position. Each side's half of the
// board is seen from that side, so that the two can share statistics.
type scan struct {
	fen, last *fen

	rank, side, depth int // depth is the rank, counted from side's edge

	counts, lastCounts [len(pieceLetters)]int // here, and on the same squares of last
	bishops            [2][2]int              // by side and color of square
	pawnFiles          [2]uint8
	pawnSteps          [2]int // the fewest that a side's pawns can have made
	kings              [2]int // 1 plus the file, or 0
	unusual            [2]int // squares of each half that differ from the normal start
	differences        int    // from last

	// Hashes of the squares: all, this rank's, and by half: all, the pawns, and each file's.
	all, inRank   uint64
	halves, pawns [2]uint64
	files         [2][8]uint64
}

func (s *scan) startRank(rank int) {
	s.rank, s.side, s.depth, s.inRank = rank, rank/4, min(rank, 7-rank), 0
}

var homeRank = [8]piece{rook, knight, bishop, queen, king, bishop, knight, rook}

// usual returns what stands on a square of this rank at the start of a game.
func (s *scan) usual(file int) piece {
	return [4]piece{homeRank[file], pawn}[s.depth]
}

func (s *scan) add(file int, p piece) {
	last, own := s.last.squares[8*s.rank+file], p.seenBy(s.side)
	s.counts[p]++
	s.lastCounts[last]++
	s.differences += ints.FromBool(p != last)
	s.unusual[s.side] += ints.FromBool(own != s.usual(file))
	switch side := p.side(); p {
	case pawn.of(side):
		s.pawnFiles[side] |= 1 << file
	case bishop.of(side):
		s.bishops[side][(s.rank+file)%2]++
	case king.of(side):
		s.kings[side] = 1 + file
	}
	s.pawnSteps[s.side] += ints.FromBool(s.depth > 0 && s.pawnFiles[s.side]>>file&1 == 0)

	extend := func(hash *uint64, v piece) { *hash = (*hash + uint64(v) + 1) * mix.Golden; *hash ^= *hash >> 29 }
	extend(&s.all, own)
	extend(&s.inRank, own)
	extend(&s.halves[s.side], own)
	extend(&s.files[s.side][file], own)
	extend(&s.pawns[s.side], piece(ints.FromBool(own == pawn)))
}

// near returns the piece that is so many ranks nearer the edge, as this half's
// side sees it.
func (s *scan) near(ranks, file int) uint64 {
	if ranks > s.depth || file < 0 || file > 7 {
		return 15
	}
	return uint64(s.fen.squares[8*(s.rank+ranks*(2*s.side-1))+file].seenBy(s.side))
}

// pieceOrders holds, by a rank's depth, the order in which pieces are offered.
var pieceOrders = [4][len(pieceLetters)]piece{
	{empty, rook, king, bishop, queen, knight, rook + king, queen + king, knight + king, bishop + king, king + king, pawn + king, pawn},
	{empty, pawn, bishop, knight, queen, king, rook, rook + king, queen + king, knight + king, bishop + king, pawn + king, king + king},
	{empty, pawn, knight, bishop, queen, king, rook, pawn + king, knight + king, bishop + king, rook + king, queen + king, king + king},
	{empty, pawn, pawn + king, knight, bishop, knight + king, bishop + king, queen, rook, queen + king, rook + king, king, king + king},
}

// codeSquare codes what stands on the next square, in unary.
func (m *positionCoder) codeSquare(c *coder.Coder, s *scan, file int, want piece) piece {
	side, order := s.side, &pieceOrders[s.depth]
	last := uint64(s.last.squares[8*s.rank+file].seenBy(side))
	for _, own := range order[:len(order)-1] {
		p := own.seenBy(side)
		// Whether a square is empty depends most on whether its usual piece, or a pawn, is still to come.
		counted, kind := p, kindPiece
		switch own {
		case empty:
			counted, kind = max(s.usual(file), pawn).of(side), kindEmpty
		case pawn, pawn.of(1):
			kind = kindPawn
		}
		owner := counted.side()
		count := uint64(s.counts[counted])
		switch counted {
		case pawn.of(owner):
			count = uint64(s.pawnFiles[owner]>>file&1)<<4 | min(count, 9)
		case bishop.of(owner):
			count = uint64(s.bishops[owner][(s.rank+file)%2])<<4 | min(count, 9)
		}
		offer := uint64(own)<<2 | uint64(s.depth)
		here := offer<<3 | uint64(file)
		sided := here<<1 | uint64(side)
		lead := uint64(ints.Clamp(s.counts[counted]-s.lastCounts[counted], -2, 2) + 2)
		open := uint64(bits.OnesCount8(^s.pawnFiles[side] >> file))
		placed := 8*(2*s.depth+side) + file - s.counts[empty]
		contexts := [mix.MaxContexts]uint64{
			sided<<16 | count<<4 | uint64(min(s.unusual[side], 15)),
			sided + s.halves[side],
			offer<<32 | uint64(min(s.differences, 12))<<8 | lead<<4 | last,
			offer<<32 | uint64(s.pawnSteps[side])<<16 | open<<8 | count,
			sided + s.all,
			here + s.inRank + count>>4<<16,
			here + s.files[side][file] + count>>4<<16,
			here<<16 | s.near(0, file-1)<<12 | s.near(1, file-1)<<8 | s.near(1, file)<<4 | s.near(1, file+1),
			sided + s.pawns[side] + count<<16,
			(offer<<1|uint64(side))<<32 | uint64(placed)<<16 | uint64(file/2)<<12 | count<<4 | uint64(s.counts[counted.seenBy(1)]&15),
			here<<32 | uint64(s.kings[side])<<24 | uint64(s.pawnFiles[side])<<2>>file&31<<16 | uint64(s.pawnFiles[1-side])<<1>>file&7<<8 | uint64(min(s.counts[p], 2)),
			sided<<32 | uint64(s.unusual[0]+s.unusual[1])/2<<16 | uint64(s.counts[rook.of(side)]+s.counts[queen.of(side)])<<12 | uint64(min(s.counts[knight.of(side)]+s.counts[bishop.of(side)], 7))<<8 | count>>4,
		}
		if m.mix.Flag(c, kind, want == p, contexts[:m.contexts]...) {
			return p
		}
	}
	return order[len(order)-1].seenBy(side)
}

// codeState codes the side to move, the rights to castle, and the en passant
// square.
func (m *positionCoder) codeState(c *coder.Coder, s *scan) {
	f := s.fen
	flag := func(which int, v bool, a, b uint64) bool {
		w := uint64(which)
		return m.mix.Flag(c, kindState, v, a<<4|w, mix.Hash(a, b)<<4|w, b<<4|w)
	}
	if f.hasState = flag(0, f.hasState, mix.Bool(m.last.hasState), 0); !f.hasState {
		return
	}
	f.black = flag(1, f.black, m.turns&15, uint64(ints.Clamp(s.unusual[0]-s.unusual[1], -3, 3)+3))
	m.turns = m.turns<<1 | mix.Bool(f.black)
	for i := range f.castling {
		side := i / 2
		home := f.squares[56*side:][:8]
		setting := mix.Bool(home[4] == king.of(side))<<2 | mix.Bool(home[7*(1-i%2)] == rook.of(side))<<1 | mix.Bool(i%2 == 1 && f.castling[i-1])
		f.castling[i] = flag(2+i, f.castling[i], setting, mix.Bool(m.last.castling[i])<<8|uint64(min(s.differences, 5)))
	}
	m.codeEnPassant(c, f)
}

// codeEnPassant offers each file in turn. Some programs name the square after
// every double step, and others only where a pawn can take.
func (m *positionCoder) codeEnPassant(c *coder.Coder, f *fen) {
	mover := ints.FromBool(f.black)
	landing, passed, want := f.squares[8*(4-mover):][:8], f.squares[8*(5-3*mover):][:8], f.enPassant
	f.enPassant = 0
	for file := range 8 {
		setting := uint64(0)
		if landing[file] == pawn.of(1-mover) && passed[file] == empty && f.squares[8*(6-5*mover)+file] == empty {
			setting = 1 + mix.Bool(landing[max(file-1, 0)] == pawn.of(mover) || landing[min(file+1, 7)] == pawn.of(mover))
		}
		isNew := mix.Bool(m.last.squares[8*(4-mover)+file] != landing[file])
		if m.mix.Flag(c, kindEnPassant, want == 1+file, setting, setting<<4|uint64(file), setting<<1|isNew) {
			f.enPassant = 1 + file
			return
		}
	}
}
