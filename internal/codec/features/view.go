package features

import "github.com/ccompress/ccompress/board"

// A View is a position made ready for describing its moves.
type View struct {
	position *board.Position
	past     *Past
	us, them board.Color
	flip     board.Square // turns a square to the mover's side
	phase    int
	survey   survey
	lastAims board.Bitboard // what the piece that has just moved attacks
	before   standing       // set by Prepare
	after    board.Position // the position after the move being looked at
	next     survey         // its survey
}

const (
	phases = 8
	kinds  = 6 // pawn to king, counted from 0
	// offsets is the number of ways in which one square can lie from another.
	offsets = 15 * 15
)

// Reset turns the view to a position. It keeps both pointers.
func (v *View) Reset(p *board.Position, past *Past) {
	v.position, v.past = p, past
	v.us, v.them, v.flip = p.Turn(), p.Turn().Other(), board.Square(56*p.Turn())
	v.survey.measure(p)
	v.lastAims = 0
	if last := past.steps[0]; last.kind != board.NoKind {
		v.lastAims = p.At(last.to).Attacks(last.to, p.Occupied())
	}

	// The phase falls from 7 to 0: first as the minor pieces come out, and
	// then as pieces are traded.
	const homeRanks board.Bitboard = 0xff000000000000ff
	minors := p.All(board.Knight) | p.All(board.Bishop)
	force := minors.Count() + 2*p.All(board.Rook).Count() + 4*p.All(board.Queen).Count()
	v.phase = Bucket(force, 3, 7, 12, 18)
	if force >= 20 {
		v.phase += Bucket((minors & homeRanks).Count(), 1, 3, 6)
	}
}

func (v *View) square(s board.Square) int { return int((s ^ v.flip) & 63) }

// wide numbers a square on a board of 15 files, where the difference of two
// numbers tells how their squares lie.
func (v *View) wide(s board.Square) int { return v.square(s) + 7*(v.square(s)>>3) }

func (v *View) offset(from, to board.Square) int { return v.wide(to) - v.wide(from) + offsets/2 }

// piece numbers the mover's kinds from 0 and the other side's from 6.
func (v *View) piece(p board.Piece) int { return int(p.Kind()) - 1 + kinds*int(p.Color()^v.us) }

// Rows of the position's table.
const (
	pieceRows    = 0
	stepToRows   = pieceRows + 2*kinds*64*4
	stepFromRows = stepToRows + 2*kinds*64
	olderRows    = stepFromRows + 2*64
	victimRows   = olderRows + 2*64
	ratingRows   = victimRows + 7*7
	speedRows    = ratingRows + RatingClasses
	numberRows   = speedRows + SpeedClasses
	materialRows = numberRows + 2*16
	castlingRows = materialRows + 13
	outcomeRows  = castlingRows + 16
	quietRows    = outcomeRows + 4*3
	// PositionRows is the number of rows that Position chooses from.
	PositionRows = quietRows + 6
)

// Position appends the rows that describe the position as a whole.
func (v *View) Position(rows []uint16) []uint16 {
	p, past := v.position, v.past
	for set := p.Occupied(); set != 0; set &= set - 1 {
		s := set.First()
		safety := bit(v.survey.attacked, s) | bit(v.survey.defended&^v.survey.harried, s)<<1
		rows = append(rows, uint16(pieceRows+(v.piece(p.At(s))*64+v.square(s))*4+safety))
	}
	for age, s := range past.steps {
		switch {
		case s.kind == board.NoKind:
		case age < 2:
			rows = append(rows,
				uint16(stepToRows+(age*kinds+int(s.kind)-1)*64+v.square(s.to)),
				uint16(stepFromRows+age*64+v.square(s.from)))
		default:
			rows = append(rows, uint16(olderRows+(age-2)*64+v.square(s.to)))
		}
	}
	number := p.MoveNumber()
	return append(rows,
		uint16(victimRows+int(past.steps[0].victim)*7+int(past.steps[1].victim)),
		uint16(ratingRows+past.RatingClass(v.us)),
		uint16(speedRows+past.SpeedClass()),
		uint16(numberRows+int(v.us)*16+Bucket(number, 3, 5, 7, 9, 11, 14, 17, 20, 24, 29, 35, 41, 50, 65, 90)),
		uint16(materialRows+Bucket(Material(p), -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9)),
		uint16(castlingRows+v.rights(v.us)*4+v.rights(v.them)),
		uint16(outcomeRows+int(past.Outcome.For(v.us))*3+Bucket(number, 15, 30)),
		uint16(quietRows+Bucket(p.QuietPlies(), 3, 8, 16, 40, 85)))
}

func (v *View) rights(side board.Color) int {
	rooks := v.position.CastlingRooks() & v.position.Side(side)
	queenside := v.position.King(side).Bit() - 1
	return flag(rooks&queenside != 0) | flag(rooks&^queenside != 0)<<1
}

// Rows of the table that is multiplied with the position's activations.
const (
	arrivalRows   = 0
	departureRows = arrivalRows + kinds*64*2
	// SquareRows is the number of rows that Arrival and Departure choose from.
	SquareRows = departureRows + kinds*64
)

// Arrival returns the row for a move's piece and target.
func (v *View) Arrival(m board.Move) uint16 {
	kind := int(v.position.At(m.From()).Kind()) - 1
	return uint16(arrivalRows + (kind*64+v.square(m.To()))*2 + bit(v.survey.control[v.them&1].all, m.To()))
}

// Departure returns the row for a move's piece and origin.
func (v *View) Departure(m board.Move) uint16 {
	return uint16(departureRows + (int(v.position.At(m.From()).Kind())-1)*64 + v.square(m.From()))
}

// NeighborRows is the size of the table that tells, for each moving kind, how
// every piece on the board lies from the move's target.
const NeighborRows = kinds * 2 * kinds * offsets

// Neighbors appends one row for each piece. All moves share the list: a move's
// own rows are these, counted from its NeighborBase.
func (v *View) Neighbors(rows []uint16) []uint16 {
	for set := v.position.Occupied(); set != 0; set &= set - 1 {
		s := set.First()
		rows = append(rows, uint16(v.piece(v.position.At(s))*offsets+v.wide(s)))
	}
	return rows
}

// NeighborBase returns the row from which a move counts its Neighbors.
func (v *View) NeighborBase(m board.Move) int {
	return (int(v.position.At(m.From()).Kind())-1)*2*kinds*offsets + offsets/2 - v.wide(m.To())
}
