package turbo

import (
	"math/bits"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// A move is coded as two symbols. The first picks a piece and a sort of square,
// and the second counts through the squares of that sort that the piece reaches.

// These first symbols pick no piece, and have no second.
const (
	rawMove     = iota // the move's 16 bits follow
	castleShort        // with the outermost rook
	castleLong
	firstChoice
)

// A choice is the meaning of any other first symbol.
type choice struct {
	files       board.Bitboard // the pieces are counted on these only
	skips       [2]uint8       // a 1 for each piece that comes before the one that moves
	pieces, aim uint8          // two of the side's sets
	row         uint8          // of reach, less the piece's kind
}

var (
	choices      [256]choice
	pieceSymbols uint8
	// symbols has, by pieces, aim and file, the symbol for the first piece and how
	// many pieces have one.
	symbols [16][16][8]struct{ first, count uint8 }
)

func fillChoices() {
	pieceSymbols = firstChoice
	add := func(pieces, count, files uint8, aims ...uint8) {
		for _, aim := range aims {
			for rest := files; rest != 0; rest &= rest - 1 {
				s := &symbols[pieces][aim][bits.TrailingZeros8(rest)]
				s.first, s.count = pieceSymbols, count
			}
			row := quietRow + (captureRow-quietRow)*uint8(ints.FromBool(aim >= enemies))
			for i := range count {
				choices[pieceSymbols] = choice{fileA * board.Bitboard(files), [2]uint8{min(i, 1), i / 2}, pieces, aim, row}
				pieceSymbols++
			}
		}
	}
	const anyFile = 0xff
	add(recapturers, 2, anyFile, lastMoved)
	add(threatened, 1, anyFile, safe, unsafe, enemies)
	for _, wing := range []uint8{0x07, 0x18, 0xe0} {
		add(pushers, 3, wing, empty)
	}
	add(capturers, 3, anyFile, enemies)
	for kind := board.Knight; kind <= board.Queen; kind++ {
		add(uint8(kind), 2, anyFile, safe, unsafe, enemies)
	}
	add(uint8(board.King), 1, anyFile, safe, enemies)
}

// The context of a move's second symbol is made of the row of reach, the number
// of targets, and the origin.
const (
	targetCounts   = 32
	targetContexts = 16 * targetCounts * 64
)

func targetContext(row, count, from uint) uint {
	return (row&15*targetCounts+count%targetCounts)*64 + from&63
}

// castle returns the move that a symbol of castling stands for.
func (s *side) castle(symbol uint8) board.Move {
	rooks := uint8(s.sets[board.Rook])
	rook := bits.TrailingZeros8(rooks)
	if symbol == castleShort {
		rook = bits.Len8(rooks) - 1
	}
	return newMove(first(s.sets[board.King])&63, uint(rook&7), castling)
}

// ordinary returns the move between two squares; a pawn promotes to a queen.
func (s *side) ordinary(from, to uint) board.Move {
	if to&56|uint(s.kinds[from&63]) == 56|uint(board.Pawn) {
		return newMove(from, to, board.Queen)
	}
	return newMove(from, to, 0)
}

// A moveCode is a move's symbols, and the context of the second.
type moveCode struct {
	symbol, target uint8
	context        uint
}

// describe returns the code of a legal move.
func (s *side) describe(m board.Move) moveCode {
	from, to := uint(m.From()), uint(m.To())
	if m != s.ordinary(from, to) {
		for symbol := uint8(castleShort); symbol <= castleLong; symbol++ {
			if m == s.castle(symbol) {
				return moveCode{symbol: symbol}
			}
		}
		return moveCode{symbol: rawMove}
	}
	// Which sets apply is hard to predict, so it is looked up.
	in := func(set uint8, square uint) uint { return uint(s.sets[set] >> square & 1) }
	origin, kind := board.Bitboard(1)<<from, s.kinds[from]&7
	sets := &setsFor[kind][in(enemies, to)|in(safe, to)<<1|in(lastMoved, to)&in(recapturers, from)<<2|uint(ints.FromBool(first(s.sets[threatened]) == from))<<3]
	run := symbols[sets.pieces&15][sets.aim&15][from&7]
	c := &choices[run.first]
	index := uint8((s.sets[sets.pieces&15] & c.files & (origin - 1)).Count())
	if index >= run.count {
		return moveCode{symbol: rawMove}
	}
	row, occupied, r := uint(c.row+uint8(kind))&31, ^s.sets[empty], &reach[from]
	targets := (board.BishopAttacks(m.From(), occupied) | board.RookAttacks(m.From(), occupied) | r[board.Knight]) & r[row] & s.sets[sets.aim&15]
	return moveCode{run.first + index, uint8((targets & (1<<to - 1)).Count()), targetContext(row, uint(targets.Count()), from)}
}

// setsFor has the sets by which an encoder codes a move: by its kind, and by
// whether it captures, is safe, recaptures, and moves the first threatened piece.
var setsFor [8][16]struct{ pieces, aim uint8 }

func fillSetsFor() {
	for kind := range setsFor {
		for facts := range setsFor[kind] {
			pieces, aim := uint8(kind), [4]uint8{unsafe, enemies, safe}[facts&3]
			switch {
			case facts&4 != 0:
				pieces, aim = recapturers, lastMoved
			case facts&8 != 0:
				pieces = threatened
			case kind == int(board.Pawn) && aim == enemies:
				pieces = capturers
			case kind == int(board.Pawn):
				pieces, aim = pushers, empty
			}
			setsFor[kind][facts].pieces, setsFor[kind][facts].aim = pieces, aim
		}
	}
}

// encode records and plays a legal move, given as White sees it.
func (p *position) encode(c *rans.Coder, m board.Move) move {
	m = p.turned(m)
	code, table := p.mover().describe(m), pieceTable(p.context)
	if code.symbol >= firstChoice {
		c.PutPair(table, code.symbol, targetTable(code.context), code.target)
	} else if c.Put(table, code.symbol); code.symbol == rawMove {
		c.PutRaw(uint16(m))
	}
	return p.play(m)
}

// A lane is a game whose moves are being decoded.
type lane struct {
	position
	rans.Decoder
	moves []move
	done  int // of moves

	// What one stage leaves for the next.
	symbol        uint8
	move          board.Move
	from          uint
	targets       board.Bitboard
	sums          uint64
	targetContext uint
}

// maxLanes is how many games are decoded side by side. Each part of a ply waits
// for the one before, so the processor is kept busy by taking one short stage of
// several games in turn.
const maxLanes = 8

// decodeMoves decodes all the moves of the games. It does not check that they
// are legal.
func decodeMoves(games []lane) {
	lanes := make([]*lane, 0, maxLanes)
	for len(games) > 0 || len(lanes) > 0 {
		for ; len(games) > 0 && len(lanes) < maxLanes; games = games[1:] {
			lanes = append(lanes, &games[0])
		}
		shortest := 0
		for i, l := range lanes {
			if l.left() < lanes[shortest].left() {
				shortest = i
			}
		}
		for range lanes[shortest].left() {
			pickPieces(lanes)
			findTargets(lanes)
			pickTargets(lanes)
			for _, l := range lanes {
				l.moves[l.done] = l.play(l.move)
				l.done++
			}
		}
		lanes[shortest] = lanes[len(lanes)-1]
		lanes = lanes[:len(lanes)-1]
	}
}

func (l *lane) left() int { return len(l.moves) - l.done }

func pickPieces(lanes []*lane) {
	for _, l := range lanes {
		l.symbol = l.Symbol(pieceTable(l.context))
		c := &choices[l.symbol]
		pieces := l.mover().sets[c.pieces&15] & c.files
		pieces &= pieces - board.Bitboard(c.skips[0])
		pieces &= pieces - board.Bitboard(c.skips[1])
		l.from = uint(pieces.First())
	}
}

const eachByte = 0x0101010101010101

func findTargets(lanes []*lane) {
	for _, l := range lanes {
		s, c, from := l.mover(), &choices[l.symbol], l.from&63
		row, occupied, r := uint(c.row+uint8(s.kinds[from]))&31, ^s.sets[empty], &reach[from]
		targets := (board.BishopAttacks(board.Square(from), occupied) | board.RookAttacks(board.Square(from), occupied) | r[board.Knight]) & r[row] & s.sets[c.aim&15]
		// Each byte of sums counts the targets up to its rank.
		sums := uint64(targets - targets>>1&(0x55*eachByte))
		sums = sums&(0x33*eachByte) + sums>>2&(0x33*eachByte)
		sums = (sums + sums>>4) & (0x0f * eachByte) * eachByte
		l.targets, l.sums, l.targetContext = targets, sums, targetContext(row, uint(sums>>56), from)
	}
}

func pickTargets(lanes []*lane) {
	for _, l := range lanes {
		if l.symbol < firstChoice {
			l.pickSpecial()
			continue
		}
		n := uint64(l.Symbol(targetTable(l.targetContext)))
		l.Refill()
		rank := uint(bits.TrailingZeros64((l.sums+(127-n)*eachByte)&(0x80*eachByte)|1<<63)) & 56
		file := nthInByte[(n-l.sums<<8>>rank)&7][uint8(l.targets>>rank)]
		l.move = l.mover().ordinary(l.from, rank+uint(file))
	}
}

func (l *lane) pickSpecial() {
	if l.Refill(); l.symbol != rawMove {
		l.move = l.mover().castle(l.symbol)
		return
	}
	const flags = 1<<board.Knight | 1<<board.Bishop | 1<<board.Rook | 1<<board.Queen | 1<<enPassant | 1<<castling
	if l.move = board.Move(l.Raw()); uint(flags)>>(l.move>>12)&1 == 0 {
		l.move &= 1<<12 - 1
	}
}

// nthInByte has the place of each byte's bit that has n before it.
var nthInByte [8][256]uint8

func fillNthInByte() {
	for b := range 256 {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			nthInByte[n][b] = uint8(bits.TrailingZeros8(rest))
		}
	}
}
