package features

import "github.com/ccompress/ccompress/board"

// A Glance is the cheap description of a move: entries of a table of single
// weights, whose sum is the move's score.
type Glance [9]uint32

// Entries of the glance table. Each part is indexed by a kind from 1, so it
// begins one kind's worth of entries before its own.
const (
	routeEntries  = 0
	targetEntries = routeEntries + (2*kinds+1)*64*64
	originEntries = targetEntries + phases*kinds*64
	replyEntries  = originEntries + phases*kinds*64
	perilEntries  = replyEntries + (kinds*64+1)*kinds*64
	aimEntries    = perilEntries + 6*kinds*256
	nearEntries   = aimEntries + 3*kinds*256
	tacticEntries = nearEntries + (2*(kinds+1)*kinds+2)*256
	oddEntries    = tacticEntries + 8*8*256
	// GlanceEntries is the size of the table.
	GlanceEntries = oddEntries + 16*8*4
)

// An outlook is what the glances of one position share.
type outlook struct {
	control, aims chart
	// Where this position's entries begin, in the parts that depend on it.
	route, target, origin, reply, peril, aim, near int
	flip, back                                     board.Move
}

func (v *View) outlook(o *outlook) {
	p, ours, theirs := v.position, &v.survey.control[v.us&1], &v.survey.control[v.them&1]
	last, own := v.past.steps[0], v.past.steps[1]
	o.control.draw(theirs.all, theirs.twice, ours.all, ours.twice, theirs.by[board.Pawn],
		theirs.by[board.Knight]|theirs.by[board.Bishop], theirs.by[board.Rook], v.lastAims)
	v.drawAims(&o.aims)

	o.route = routeEntries + flag(v.phase < 3)*kinds*64*64
	o.target, o.origin = targetEntries+v.phase*kinds*64, originEntries+v.phase*kinds*64
	o.reply = replyEntries + v.lastArrival()*kinds*64
	o.peril = perilEntries + dearest(p, v.survey.endangered()&p.Side(v.us))*kinds*256
	o.aim = aimEntries + v.phase/3*kinds*256
	o.near = nearEntries + (int(last.kind)*2+flag(last.victim != board.NoKind))*kinds*256 + 0x77 - int(spread(uint(v.square(last.to))))
	o.flip, o.back = board.Move(v.flip)*0x41, board.Move(own.to)|board.Move(own.from)<<6
}

// lastArrival numbers the last move's kind and target; kinds*64 is no move.
func (v *View) lastArrival() int {
	last := v.past.steps[0]
	if last.kind == board.NoKind {
		return kinds * 64
	}
	return (int(last.kind)-1)*64 + v.square(last.to)
}

// spread numbers a square on a board of 16 files; see View.wide.
func spread(square uint) uint { return square + square&56 }

// drawAims charts the squares from which a piece would check or threaten.
func (v *View) drawAims(aims *chart) {
	p, theirs := v.position, &v.survey.control[v.them&1]
	enemy, occupied, king := p.Side(v.them), p.Occupied(), p.King(v.them)
	loose := enemy &^ v.survey.defended &^ p.All(board.King)
	var leaps board.Bitboard
	// Sliders attack the heavy pieces from where those pieces attack.
	diagonals, lines := theirs.queenDiagonals, theirs.by[board.Queen]&^theirs.queenDiagonals
	for set := loose | enemy&(p.All(board.Rook)|p.All(board.Queen)); set != 0; set &= set - 1 {
		leaps |= board.KnightAttacks(set.First())
	}
	for set := loose &^ p.All(board.Queen); set != 0; set &= set - 1 {
		diagonals |= board.BishopAttacks(set.First(), occupied)
		lines |= board.RookAttacks(set.First(), occupied)
	}
	aims.draw(board.KnightAttacks(king), board.BishopAttacks(king, occupied), board.RookAttacks(king, occupied),
		board.PawnAttacks(v.them, enemy&^p.All(board.Pawn)), leaps, diagonals, lines, theirs.all)
}

// Glances describes each move, for training.
func (v *View) Glances(out []Glance, moves []board.Move) {
	var o outlook
	v.outlook(&o)
	for i, m := range moves {
		kind, victim := int(v.position.At(m.From()).Kind()), int(v.position.At(m.To()).Kind())
		from, to := v.square(m.From()), v.square(m.To())
		for j, entry := range [...]int{
			o.route + (kind*64+to)*64 + from,
			o.target + kind*64 + to,
			o.origin + kind*64 + from,
			o.reply + kind*64 + to,
			o.peril + kind*256 + int(o.control[m.From()]),
			o.aim + kind*256 + int(o.aims[m.To()]),
			o.near + kind*256 + int(spread(uint(to))),
			tacticEntries + (kind*8+victim)*256 + int(o.control[m.To()]),
			oddEntries + (int(m>>12)*8+kind)*4 + int(returning(m^o.back)),
		} {
			out[i][j] = uint32(entry)
		}
	}
}

// returning takes a move's difference from the one that would undo the mover's
// last, and tells whether their origins differ, and whether their targets do.
func returning(difference board.Move) uint {
	return (uint(difference&63)+63)>>6 | (uint(difference&(63<<6))+63<<6)>>12<<1
}

// SumGlances sets out to Unit times the sum of each move's entries. It is
// Glances and the look-ups in one. The arrays are sized to need no bounds
// checks, and each loop is short enough to keep its values in registers.
func (v *View) SumGlances(out []int32, moves []board.Move, table *[GlanceEntries]byte) {
	var o outlook
	v.outlook(&o)
	p, out := v.position, out[:len(moves)]
	route, origin := (*[8 * 64 * 64]byte)(table[o.route:]), (*[8 * 64]byte)(table[o.origin:])
	peril, odd := (*[8 * 256]byte)(table[o.peril:]), (*[16 * 8 * 4]byte)(table[oddEntries:])
	for i, m := range moves {
		kind, seen := uint(p.At(m.From()).Kind()), uint(m^o.flip)
		out[i] = weight(route[kind<<12|seen&4095]) + weight(origin[kind<<6|seen&63]) + weight(peril[kind<<8|uint(o.control[m.From()])])
		out[i] += weight(odd[(uint(m>>12)<<5|kind<<2|returning(m^o.back))&511])
	}
	target, reply, near := (*[8 * 64]byte)(table[o.target:]), (*[8 * 64]byte)(table[o.reply:]), (*[8 * 256]byte)(table[o.near:])
	for i, m := range moves {
		kind, to := uint(p.At(m.From()).Kind()), uint(m^o.flip)>>6&63
		out[i] += weight(target[kind<<6|to]) + weight(reply[kind<<6|to]) + weight(near[kind<<8|spread(to)&255])
	}
	aim, tactic := (*[8 * 256]byte)(table[o.aim:]), (*[8 * 8 * 256]byte)(table[tacticEntries:])
	for i, m := range moves {
		kind, victim := uint(p.At(m.From()).Kind()), uint(p.At(m.To()).Kind())
		out[i] = Unit * (out[i] + weight(aim[kind<<8|uint(o.aims[m.To()])]) + weight(tactic[kind<<11|victim<<8|uint(o.control[m.To()])]))
	}
}

// Unit is the worth of a weight in a glance or a glimpse, in 256ths of a bit.
const Unit = 16

func weight(w byte) int32 { return int32(int8(w)) }
