package turbo

import (
	"math/bits"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
)

// A position is what the move model knows of a game. Unlike board.Position it
// knows no rules of legality, and it is always seen from the mover's side: the
// board is flipped after each ply, so that no step depends on color. Any move
// may be played on it without a panic.
type position struct {
	sets       [16]board.Bitboard // by group, of both sides
	own, enemy board.Bitboard
	last       board.Bitboard // the piece that has just moved
	kinds      [64]board.Kind // by square as White sees it
	material   [2]uint16      // the mover's first; see materialUnits
	flip       board.Square   // turns a square between the mover's view and White's
	plies      int
	context    int // of the next move's symbol
}

// A group is a set of pieces. The first groups are the kinds, by their numbers.
const (
	pushers    = 8 + iota // pawns with an empty square ahead
	capturers             // pawns that attack a piece
	recapturer            // the cheapest piece that attacks the one that has just moved
	threatened            // the most valuable piece that the one that has just moved attacks
)

const (
	fileA board.Bitboard = 0x0101010101010101
	fileH                = fileA << 7
	rank1 board.Bitboard = 0xff
)

// A board.Move holds its origin, its target, and above them the kind promoted
// to or one of these.
const (
	enPassant = 8
	castling  = 9
)

func newMove(from, to board.Square, flag int) board.Move {
	return board.Move(from) | board.Move(to)<<6 | board.Move(flag)<<12
}

// turned gives a move in the mover's view as White sees it, or the reverse.
func (p *position) turned(m board.Move) board.Move { return m ^ board.Move(p.flip)*(1<<6+1) }

// reach holds the squares that each kind attacks on an empty board. Under
// NoKind are a pawn's steps.
var reach = func() (r [8][64]board.Bitboard) {
	for s := range board.Square(64) {
		for kind := board.Pawn; kind <= board.King; kind++ {
			r[kind][s] = board.NewPiece(board.White, kind).Attacks(s, 0)
		}
		r[board.NoKind][s] = s.Bit()<<8 | s.Bit()&(rank1<<8)<<16
	}
	return r
}()

// sight returns the squares that a queen or a knight on s would attack. Cut
// down by reach, it gives any kind's attacks without a branch.
func sight(s board.Square, occupied board.Bitboard) board.Bitboard {
	return board.BishopAttacks(s, occupied) | board.RookAttacks(s, occupied) | reach[board.Knight][s&63]
}

func flipped(b board.Bitboard) board.Bitboard { return board.Bitboard(bits.ReverseBytes64(uint64(b))) }

// either returns a, or b if a is empty, without a branch.
func either(a, b board.Bitboard) board.Bitboard {
	return a | b&-board.Bitboard(ints.FromBool(a == 0))
}

// materialUnits counts a side's knights, bishops, rooks and queens in four bits each.
var materialUnits = [8]uint16{board.Knight: 1, board.Bishop: 1 << 4, board.Rook: 1 << 8, board.Queen: 1 << 12}

// A move's context is made of a phase, a recapture class and a threat class.
// The phase is the mover's material or, in the opening, the move number.
const (
	materials        = 2 * 3 * 3 * 3
	openingMaterial  = 44
	openingPlies     = 24
	recaptureClasses = 5
	threatClasses    = 4
	moveContexts     = (materials + openingPlies/2) * recaptureClasses * threatClasses
)

var minorPhases, majorPhases = func() (minor, major [256]uint8) {
	for i := range 256 {
		minor[i] = uint8(min(i&15, 2) + 3*min(i>>4, 2))
		major[i] = uint8(9*min(i&15, 2) + 27*min(i>>4, 1))
	}
	return minor, major
}()

// exchanges is 0 without a piece, else 1, 2 or 3 as the first kind is worth less
// than the second, as much, or more.
var exchanges = func() (e [8][8]uint8) {
	value := [8]int{0, 1, 3, 3, 5, 9, 10, 0}
	for a := board.Pawn; a <= board.King; a++ {
		for b := board.Pawn; b <= board.King; b++ {
			e[a][b] = uint8(1 + ints.Bucket(value[a]-value[b], 0, 1))
		}
	}
	return e
}()

// The classes, by exchanges; that of a recapture also by whether the last move captured.
var (
	recaptureClass = [2][4]uint8{{0, 1, 2, 4}, {0, 3, 4, 4}}
	threatClass    = [4]uint8{0, 2, 1, 1}
)

// setUp makes p the start of a game.
func (p *position) setUp(start *board.Position) {
	*p = position{}
	for rest := start.Occupied(); rest != 0; rest &= rest - 1 {
		piece := start.At(rest.First())
		p.put(rest.First(), piece.Kind())
		p.material[piece.Color()^start.Turn()^1] += materialUnits[piece.Kind()]
	}
	p.own, p.enemy = start.Side(start.Turn().Other()), start.Side(start.Turn())
	if start.Turn() == board.White { // as if Black had just moved
		p.flip, p.own, p.enemy = 56, flipped(p.own), flipped(p.enemy)
		for i := range p.sets {
			p.sets[i] = flipped(p.sets[i])
		}
	}
	p.passTurn(0)
}

var standardStart = func() (p position) {
	start := board.Start()
	p.setUp(&start)
	return p
}()

func (p *position) at(s board.Square) board.Kind { return p.kinds[(s^p.flip)&63] & 7 }

// kindIn returns the kind of the first piece in a set, or NoKind.
func (p *position) kindIn(set board.Bitboard) board.Kind {
	return p.at(set.First()) & -board.Kind(ints.FromBool(set != 0))
}

func (p *position) put(s board.Square, kind board.Kind) {
	p.kinds[(s^p.flip)&63] = kind
	p.sets[kind&7] |= s.Bit()
	p.own |= s.Bit()
}

func (p *position) take(s board.Square) board.Kind {
	kind := p.at(s)
	p.kinds[(s^p.flip)&63] = board.NoKind
	p.sets[kind&7] &^= s.Bit()
	p.own &^= s.Bit()
	p.enemy &^= s.Bit()
	return kind
}

// sliders returns the bishops, rooks and queens that would attack s on an empty board.
func (p *position) sliders(s board.Square) (diagonal, straight board.Bitboard) {
	return reach[board.Bishop][s&63] & (p.sets[board.Bishop] | p.sets[board.Queen]),
		reach[board.Rook][s&63] & (p.sets[board.Rook] | p.sets[board.Queen])
}

// play makes a move, given in the mover's view, and returns what its SAN needs.
func (p *position) play(m board.Move) (played move) {
	from, to := m.From(), m.To()
	played = move{Move: p.turned(m), kind: p.at(from)}
	special := m>>12 != 0
	if special {
		from, to = p.prepare(m)
	}
	seen := sight(to, p.own|p.enemy)
	kind := p.take(from)
	victim := p.take(to)
	attacks := seen & reach[kind&7][to&63]
	rivals := attacks & p.sets[kind&7] & p.own & -board.Bitboard(ints.FromBool(played.kind != board.Pawn))
	p.put(to, kind)
	p.material[1] -= materialUnits[victim&7]
	captured := ints.FromBool(victim != board.NoKind) | ints.FromBool(m>>12 == enPassant)
	played.spelling = spelling(captured) * (withCapture | withFile*spelling(ints.FromBool(played.kind == board.Pawn)))
	if rivals != 0 {
		played.spelling |= originAmong(rivals, from)
	}

	king := p.sets[board.King] & p.enemy
	check := attacks & king
	if diagonal, straight := p.sliders(king.First()); special || p.mayDiscover(from, king.First(), diagonal, straight) {
		check |= sight(king.First(), p.own|p.enemy) & (diagonal | straight) & p.own
	}
	played.spelling |= withCheck * spelling(ints.FromBool(check != 0))

	diagonal, straight := p.sliders(to)
	pawns, knights := reach[board.Pawn][to&63]&p.sets[board.Pawn], reach[board.Knight][to&63]&p.sets[board.Knight]
	attackers := seen & p.enemy & (pawns | knights | diagonal | straight | reach[board.King][to&63]&king)
	attackers = either(attackers&pawns, either(attackers&(knights|p.sets[board.Bishop]), attackers))
	attacks &= p.enemy &^ p.sets[board.Pawn]
	attacks = either(attacks&(king|p.sets[board.Queen]|p.sets[board.Rook]), attacks)
	attackers, attacks = attackers&-attackers, attacks&-attacks
	p.sets[recapturer], p.sets[threatened], p.last = flipped(attackers), flipped(attacks), flipped(to.Bit())

	exchange := &exchanges[kind&7]
	recapture := recaptureClass[captured&1][exchange[p.kindIn(attackers)&7]&3]
	threat := threatClass[exchange[p.kindIn(attacks)&7]&3] | uint8(3*ints.FromBool(check != 0))
	p.plies++
	p.passTurn(int(recapture*threatClasses + threat))
	return played
}

// mayDiscover is false if leaving a square cannot open a slider's line to the king.
func (p *position) mayDiscover(from, king board.Square, diagonal, straight board.Bitboard) bool {
	return (diagonal&-(reach[board.Bishop][king&63]>>(from&63)&1)|straight&-(reach[board.Rook][king&63]>>(from&63)&1))&p.own&reach[board.Queen][from&63] != 0
}

// prepare does the part of a special move that an ordinary one lacks, and
// returns the ordinary move that is left.
func (p *position) prepare(m board.Move) (from, to board.Square) {
	from, to = m.From(), m.To()
	switch flag := m >> 12; flag {
	case enPassant:
		p.take(to ^ 8)
	case castling:
		king, rook := board.Square(2), board.Square(3)
		if to > from {
			king, rook = 6, 5
		}
		p.take(from)
		p.take(to)
		p.put(rook, board.Rook)
		p.put(king, board.King)
		return king, king
	default:
		p.take(from)
		p.put(from, board.Kind(flag&7))
		p.material[0] += materialUnits[flag&7]
	}
	return from, to
}

// passTurn flips the board, and completes the next move's context.
func (p *position) passTurn(classes int) {
	own, enemy, s := flipped(p.enemy), flipped(p.own), &p.sets
	s[1], s[2], s[3], s[4], s[5], s[6] = flipped(s[1]), flipped(s[2]), flipped(s[3]), flipped(s[4]), flipped(s[5]), flipped(s[6])
	s[pushers] = s[board.Pawn] &^ ((own | enemy) >> 8)
	s[capturers] = s[board.Pawn] & board.PawnAttacks(board.Black, enemy)
	p.own, p.enemy, p.flip = own, enemy, p.flip^56
	material := p.material[1]
	p.material = [2]uint16{material, p.material[0]}
	phase := int(minorPhases[material&255] + majorPhases[material>>8])
	if p.plies < openingPlies && phase >= openingMaterial {
		phase = materials + p.plies/2
	}
	p.context = phase*recaptureClasses*threatClasses + classes
}
