package turbo

import (
	_ "embed"
	"math/bits"
	"sync"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// A move is coded as two symbols. The first picks a piece and says whether it
// captures, and the second counts through the squares that it can then reach.

// A choice is the meaning of a move's first symbol.
type choice struct {
	group, index uint8
	aim          uint8
}

// An aim is the sort of square that a move goes to.
const (
	toEmpty = iota
	toEnemy
	toLast // that of the piece that has just moved
)

// The first symbols have no piece and no second symbol.
const (
	rawMove     = iota // the move's 16 bits follow
	castleShort        // with the outermost rook
	castleLong
	firstChoice
)

// choices has the meaning of each symbol. firstSymbols has the symbol of the
// first piece of a group with an aim, and groupSizes how many have one.
var choices, firstSymbols, groupSizes, moveSymbols = func() (c [256]choice, first, sizes [16][3]uint8, n int) {
	n = firstChoice
	add := func(group, size uint8, aims ...uint8) {
		for _, aim := range aims {
			first[group][aim], sizes[group][aim] = uint8(n), size
			for index := range size {
				c[n] = choice{group, index, aim}
				n++
			}
		}
	}
	add(recapturer, 1, toLast)
	add(threatened, 1, toEmpty, toEnemy)
	add(pushers, 8, toEmpty)
	add(capturers, 3, toEnemy)
	for kind := board.Knight; kind <= board.Queen; kind++ {
		add(uint8(kind), 2, toEmpty, toEnemy)
	}
	add(uint8(board.King), 1, toEmpty, toEnemy)
	return c, first, sizes, n
}()

// A target's context is the piece's kind, whether it captures, and the number
// of safe targets.
const (
	maxTargets     = 27
	targetContexts = 6 * 2 * (maxTargets + 1)
)

// The tables of the first symbol's contexts, and then those of the targets.
// internal/cmd/turbotables makes them.
//
//go:embed moves.bin
var storedMoveTables string

var moveTables = sync.OnceValue(func() *[moveContexts + targetContexts]rans.Table {
	tables, data := new([moveContexts + targetContexts]rans.Table), []byte(storedMoveTables)
	for i := range tables {
		data, _ = tables[i].Read(data) // a test checks the file
	}
	return tables
})

// targets returns the squares that the piece on from reaches with an aim, and
// their context. Those that an enemy pawn attacks are unsafe, except for a
// pawn that steps.
func (p *position) targets(from board.Square, aim uint8) (safe, unsafe board.Bitboard, context int) {
	kind, occupied := p.at(from), p.own|p.enemy
	aims := [4]board.Bitboard{toEmpty: ^occupied, toEnemy: p.enemy, toLast: p.last}
	captures := ints.FromBool(aim != toEmpty)
	way := kind & -board.Kind(captures|ints.FromBool(kind != board.Pawn))
	all := sight(from, occupied) & reach[way&7][from&63] & aims[aim&3]
	unsafe = all & board.PawnAttacks(board.Black, p.sets[board.Pawn]&p.enemy) & -board.Bitboard(ints.FromBool(way != board.NoKind))
	safe = all &^ unsafe
	return safe, unsafe, moveContexts + (int(kindRows[kind&7])+captures)*(maxTargets+1) + safe.Count()
}

var kindRows = [8]uint8{0, 0, 2, 4, 6, 8, 10, 0}

// castle returns the move that a symbol of castling stands for.
func (p *position) castle(symbol int) board.Move {
	rooks := uint8(p.sets[board.Rook] & p.own)
	rook := bits.TrailingZeros8(rooks)
	if symbol == castleShort {
		rook = bits.Len8(rooks) - 1
	}
	return newMove((p.sets[board.King] & p.own).First(), board.Square(rook&7), castling)
}

// ordinary returns the move between two squares; a pawn promotes to a queen.
func (p *position) ordinary(from, to board.Square) board.Move {
	promotes := ints.FromBool(to >= 56) & ints.FromBool(p.at(from) == board.Pawn)
	return newMove(from, to, promotes*int(board.Queen))
}

// A moveCode is a move's symbols with their contexts.
type moveCode struct {
	context, symbol       int
	targetContext, target int
}

// describe returns the code of a legal move, given in the mover's view.
func (p *position) describe(m board.Move) moveCode {
	code, from, to := moveCode{context: p.context}, m.From(), m.To()
	if m != p.ordinary(from, to) {
		for symbol := castleShort; symbol <= castleLong; symbol++ {
			if m == p.castle(symbol) {
				code.symbol = symbol
			}
		}
		return code
	}
	group, aim := uint8(p.at(from)), uint8(ints.FromBool(p.enemy.Has(to)))
	switch {
	case p.sets[recapturer].Has(from) && p.last.Has(to):
		group, aim = recapturer, toLast
	case p.sets[threatened].Has(from):
		group = threatened
	case group == uint8(board.Pawn):
		group = pushers + aim
	}
	index := (p.sets[group] & p.own & (from.Bit() - 1)).Count()
	if index >= int(groupSizes[group][aim]) {
		return code
	}
	safe, unsafe, context := p.targets(from, aim)
	code.symbol, code.targetContext = int(firstSymbols[group][aim])+index, context
	if code.target = (safe & (to.Bit() - 1)).Count(); !safe.Has(to) {
		code.target = safe.Count() + (unsafe & (to.Bit() - 1)).Count()
	}
	return code
}

// encodeMoves records the moves of a game's plies.
func encodeMoves(c *rans.Coder, plies []ply, codes []moveCode) {
	tables := moveTables()
	for i, code := range codes {
		c.Put(&tables[code.context], code.symbol)
		if code.symbol >= firstChoice {
			c.Put(&tables[code.targetContext], code.target)
		} else if code.symbol == rawMove {
			c.Bits(16, int64(plies[i].Move))
		}
	}
}

// decodeMoves sets the moves of plies, and reports whether they have a meaning.
// It does not check that they are legal.
func decodeMoves(c *rans.Coder, p *position, plies []ply) bool {
	tables := moveTables()
	for i := range plies {
		var m board.Move
		symbol := c.Symbol(&tables[p.context])
		c.Refill()
		switch {
		case symbol >= firstChoice:
			choice := choices[symbol]
			from := nth(p.sets[choice.group&15]&p.own, uint(choice.index))
			safe, unsafe, context := p.targets(from, choice.aim)
			target := c.Symbol(&tables[context])
			c.Refill()
			if n := safe.Count(); target >= n {
				safe, target = unsafe, target-n
			}
			m = p.ordinary(from, nth(safe, uint(target)))
		case symbol == rawMove:
			const flags = 1<<0 | 1<<board.Knight | 1<<board.Bishop | 1<<board.Rook | 1<<board.Queen | 1<<enPassant | 1<<castling
			if m = p.turned(board.Move(c.Bits(16, 0))); uint(flags)>>(m>>12)&1 == 0 {
				return false
			}
		default:
			m = p.castle(symbol)
		}
		plies[i].move = p.play(m)
	}
	return true
}

// nth returns the square of a set that has n before it, or any if none has. It
// finds the byte by running sums of the bytes' counts, and so has no branch.
func nth(set board.Bitboard, n uint) board.Square {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	sums := uint64(set - set>>1&0x5555555555555555)
	sums = sums&0x3333333333333333 + sums>>2&0x3333333333333333
	sums = (sums + sums>>4) & 0x0f0f0f0f0f0f0f0f * ones
	place := uint(bits.TrailingZeros64((sums+(127-uint64(n))*ones)&tops|1<<63)) & 56
	return board.Square(place) + nthInByte[(n-uint(sums<<8>>place))&7][uint8(set>>place)]
}

var nthInByte = func() (table [8][256]board.Square) {
	for b := range 256 {
		for n, rest := 0, board.Bitboard(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[n][b] = rest.First()
		}
	}
	return table
}()
