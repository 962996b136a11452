package features

import "github.com/ccompress/ccompress/board"

// Rows of the table for a close look at a move.
const (
	toRows       = 0
	fromRows     = toRows + kinds*64
	pathRows     = fromRows + kinds*64
	tradeRows    = pathRows + kinds*offsets
	landingRows  = tradeRows + kinds*7*9*2
	leavingRows  = landingRows + kinds*statuses*statuses
	specialRows  = leavingRows + kinds*2*3*2*2
	changeRows   = specialRows + 6
	touchRows    = changeRows + 2*kinds*statuses*statuses
	dangerRows   = touchRows + kinds*2*kinds*4
	checksRows   = dangerRows + 2*6*6*3
	siegeRows    = checksRows + 2*16*4*2
	pinRows      = siegeRows + 2*9*5
	spaceRows    = pinRows + 2*2*2*kinds
	replyRows    = spaceRows + 2*13
	mobilityRows = replyRows + kinds*2*6
	xrayRows     = mobilityRows + kinds*8*8
	fileRows     = xrayRows + kinds*12
	pawnRows     = fileRows + kinds*64
	nearRows     = pawnRows + 8*64
	ownNearRows  = nearRows + kinds*offsets
	repeatRows   = ownNearRows + offsets
	// LookRows is the number of rows that Look chooses from.
	LookRows = repeatRows + 16*4

	// Classes is the number of values that Class returns.
	Classes = kinds + 2
)

// A standing sums up how the two sides fare, the mover's first.
type standing struct {
	endangered [2]int // the dearest kind that stands to be lost
	hanging    [2]int // how many pieces do
	checks     [2]int // the kinds that can safely check the king
	flights    [2]int
	siege      [2]int // attacks on the squares around the king
	space      [2]int
	shields    [2]board.Bitboard
}

func (st *standing) measure(p *board.Position, s *survey, us board.Color) {
	occupied, endangered := p.Occupied(), s.endangered()
	for i := range board.Color(2) {
		side := (us ^ i) & 1
		own, ours, theirs := p.Side(side), &s.control[side], &s.control[side^1]
		king := p.King(side)
		zone, diagonals, lines := board.KingAttacks(king), board.BishopAttacks(king, occupied), board.RookAttacks(king, occupied)
		guardedByKingAlone := zone &^ ours.twice
		safe := (^ours.all | guardedByKingAlone&theirs.twice) &^ p.Side(side^1)

		st.endangered[i], st.hanging[i] = dearest(p, endangered&own), min((endangered&own).Count(), 2)
		st.checks[i] = flag(safe&board.KnightAttacks(king)&theirs.by[board.Knight] != 0) |
			flag(safe&(diagonals&theirs.by[board.Bishop]|lines&theirs.by[board.Rook]) != 0)<<1 |
			flag(safe&(diagonals|lines)&theirs.by[board.Queen] != 0)<<2 |
			flag(safe&zone&theirs.by[board.Queen] != 0)<<3
		st.flights[i] = min((zone &^ own &^ theirs.all).Count(), 3)
		st.siege[i] = min((zone&theirs.all).Count()+(zone&theirs.twice).Count(), 8)
		st.space[i] = (ours.all &^ own &^ theirs.all).Count() + (ours.all &^ own).Count()
		st.shields[i] = p.Shields(side)
	}
}

// Prepare must come between Reset and Look.
func (v *View) Prepare() { v.before.measure(v.position, &v.survey, v.us) }

// Class sorts a move as a quiet one of some kind, a capture, or a check. It
// follows Look at the same move.
func (v *View) Class(m board.Move) int {
	switch {
	case v.next.attacked&v.after.All(board.King) != 0:
		return kinds + 1
	case Victim(v.position, m) != board.NoKind:
		return kinds
	}
	return int(v.position.At(m.From()).Kind()) - 1
}

// Look plays a move, and appends the rows that describe what it does.
func (v *View) Look(rows []uint16, m board.Move) []uint16 {
	v.after = *v.position
	v.after.Play(m)
	v.next.measure(&v.after)
	kind := int(v.position.At(m.From()).Kind()) - 1
	rows = v.travel(rows, m, kind)
	rows = v.history(rows, m, kind)
	rows = v.reach(rows, m, kind)
	rows = v.structure(rows, m, kind)
	return v.consequences(rows, m, kind)
}

// travel describes where the piece goes, and what it wins or loses there.
func (v *View) travel(rows []uint16, m board.Move, kind int) []uint16 {
	from, to := m.From(), m.To()
	taken := Victim(v.position, m)
	gain := worth[taken]
	if v.next.attacked.Has(to) {
		gain -= exchange(&v.after, v.them, to, worth[v.after.At(to).Kind()], v.after.Occupied())
	}
	switch {
	case m.IsCastling():
		rows = append(rows, specialRows)
	case m.IsEnPassant():
		rows = append(rows, specialRows+1)
	case m.Promotion() != board.NoKind:
		rows = append(rows, specialRows+uint16(m.Promotion()))
	}
	last := v.past.steps[0]
	recapture := flag(to == last.to && last.victim != board.NoKind)
	return append(rows,
		uint16(toRows+kind*64+v.square(to)),
		uint16(fromRows+kind*64+v.square(from)),
		uint16(pathRows+kind*offsets+v.offset(from, to)),
		uint16(tradeRows+((kind*7+int(taken))*9+int(gainClass[clamp(gain, -6, 6)+6]))*2+recapture),
		uint16(landingRows+(kind*statuses+v.survey.status(from))*statuses+v.next.status(to)))
}

var gainClass = [13]uint8{0, 1, 1, 1, 2, 3, 4, 5, 6, 7, 7, 7, 8}

// history relates the move to the last few.
func (v *View) history(rows []uint16, m board.Move, kind int) []uint16 {
	from, to, steps := m.From(), m.To(), &v.past.steps
	again := max(2*flag(from == steps[1].to), flag(from == steps[3].to))
	this := step{from: from, to: to, kind: board.Kind(kind + 1)}
	shuffle := flag(this.undoes(steps[1])) | flag(steps[0].undoes(steps[2]))<<1 |
		flag(steps[1].undoes(steps[3]))<<2 | flag(to == steps[3].from)<<3
	return append(rows,
		uint16(leavingRows+(((kind*2+bit(v.lastAims, from))*3+again)*2+bit(v.lastAims, to))*2+flag(to == steps[0].from)),
		uint16(nearRows+kind*offsets+v.offset(steps[0].to, to)),
		uint16(ownNearRows+v.offset(steps[1].to, to)),
		uint16(repeatRows+shuffle*4+int(v.past.Outcome.For(v.us))))
}

// reach describes what the piece attacks and defends from its new square.
func (v *View) reach(rows []uint16, m board.Move, kind int) []uint16 {
	p, to := &v.after, m.To()
	piece, occupied := p.At(to), p.Occupied()
	now, was := piece.Attacks(to, occupied), piece.Attacks(m.From(), v.position.Occupied())
	endangered := v.survey.endangered() | v.next.endangered()
	for set := now & occupied; set != 0; set &= set - 1 {
		s := set.First()
		rows = append(rows, uint16(touchRows+(kind*2*kinds+v.piece(p.At(s)))*4+bit(endangered, s)*2+flag(s == v.past.steps[0].to)))
	}
	if behind := piece.Attacks(to, occupied&^now) &^ now & p.Side(v.them); behind != 0 {
		rows = append(rows, uint16(xrayRows+kind*12+dearest(p, behind)*2+flag(behind&p.All(board.King) != 0)))
	}
	free := ^(p.Side(v.us) | v.next.control[v.them&1].all)
	return append(rows, uint16(mobilityRows+(kind*8+mobility(was&free))*8+mobility(now&free)))
}

func mobility(squares board.Bitboard) int {
	n := squares.Count()
	return min(n, 2+n/2, 7)
}

// structure describes the pawns around the move.
func (v *View) structure(rows []uint16, m board.Move, kind int) []uint16 {
	const fileA board.Bitboard = 0x0101010101010101
	p, to := &v.after, m.To()
	ours, theirs := p.Pieces(v.us, board.Pawn)&^to.Bit(), p.Pieces(v.them, board.Pawn)
	file, oldFile := fileA<<to.File(), fileA<<m.From().File()
	beside := board.PawnAttacks(board.White, file) | board.PawnAttacks(board.Black, file)
	front := ^board.Bitboard(0xff) << (to & 56)
	if v.us == board.Black {
		front = 1<<(to&56) - 1
	}
	kickers := board.PawnAttacks(v.us, to.Bit()) & ahead(v.them, theirs) &^ p.Occupied()
	shape := flag(ours&file != 0) | flag(theirs&file&front != 0)<<1 | flag(theirs&beside&front != 0)<<2
	rows = append(rows, uint16(fileRows+kind*64+shape+flag(kickers != 0)*8+
		flag(ours&oldFile != 0)*16+flag(theirs&oldFile != 0)*32))
	if kind == 0 {
		race := distance(p.King(v.them), to) - distance(p.King(v.us), to)
		rows = append(rows, uint16(pawnRows+v.square(to)>>3*64+shape+flag(ours&beside != 0)*8+
			flag(p.Occupied()&file&front != 0)*16+flag(race > 0)*32))
	}
	return rows
}

// ahead returns the squares one step in front of a set, as a side sees it.
func ahead(side board.Color, set board.Bitboard) board.Bitboard {
	if side == board.White {
		return set << 8
	}
	return set >> 8
}

func distance(a, b board.Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files, ranks, -ranks)
}

// consequences describes what changes for the other pieces and for the kings.
func (v *View) consequences(rows []uint16, m board.Move, kind int) []uint16 {
	p, old, next := &v.after, &v.survey, &v.next
	stayed := p.Occupied() & v.position.Occupied() &^ m.To().Bit() &^ m.From().Bit()
	changed := (old.attacked ^ next.attacked) | (old.defended ^ next.defended) |
		(old.harried ^ next.harried) | (old.outnumbered ^ next.outnumbered)
	for set := changed & stayed; set != 0; set &= set - 1 {
		s := set.First()
		rows = append(rows, uint16(changeRows+(v.piece(p.At(s))*statuses+old.status(s))*statuses+next.status(s)))
	}
	if next.attacked&p.All(board.King) != 0 {
		var buf [32]board.Move
		discovered := flag(p.Checkers() != m.To().Bit())
		rows = append(rows, uint16(replyRows+(kind*2+discovered)*6+min(len(p.LegalMoves(buf[:0])), 5)))
	}
	var now standing
	now.measure(p, next, v.us)
	was := &v.before
	for i := range 2 {
		rows = append(rows,
			uint16(dangerRows+((i*6+was.endangered[i])*6+now.endangered[i])*3+now.hanging[i]),
			uint16(checksRows+((i*16+now.checks[i])*4+now.flights[i])*2+flag(now.checks[i] > was.checks[i])),
			uint16(siegeRows+(i*9+now.siege[i])*5+clamp(now.siege[i]-was.siege[i], -2, 2)+2),
			uint16(spaceRows+i*13+clamp((now.space[i]-was.space[i])>>1, -6, 6)+6))
		for set := (was.shields[i] ^ now.shields[i]) & p.Occupied(); set != 0; set &= set - 1 {
			s := set.First()
			rows = append(rows, uint16(pinRows+(i*2+bit(now.shields[i], s))*2*kinds+v.piece(p.At(s))))
		}
	}
	return rows
}
