package features

import "github.com/ccompress/ccompress/board"

// A Glimpse is the cheapest description of a move, for the fast codec. Like a
// Glance, it lists entries of a table whose sum is the move's score.
type Glimpse [4]uint32

// Entries of the glimpse table. Each part has room for eight kinds.
const (
	stages = 4

	strideEntries  = 0
	answerEntries  = strideEntries + stages*8*64*64
	leavingEntries = answerEntries + (kinds*64+1)*8*64
	landingEntries = leavingEntries + kinds*8*256
	// GlimpseEntries is the size of the table.
	GlimpseEntries = landingEntries + 8*8*256
)

// stageOf sorts the phases into fewer classes.
var stageOf = [phases]int{0, 0, 0, 1, 1, 2, 2, 3}

// A scene is what the glimpses of one position share.
type scene struct {
	squares [64]board.Piece
	facts   chart
	// Where this position's entries begin, in the parts that depend on it.
	stride, answer, leaving uint32
	flip                    uint32
}

func (v *View) scene(s *scene) {
	p, ours, theirs := v.position, &v.survey.control[v.us&1], &v.survey.control[v.them&1]
	own, king, occupied := p.Side(v.us), p.King(v.them), p.Occupied()
	// No move ends on the mover's own pieces, so two of the facts can mean one
	// thing there, and elsewhere tell which kinds would give check.
	leaps := board.KnightAttacks(king)
	diagonals, lines := leaps|board.BishopAttacks(king, occupied), leaps|board.RookAttacks(king, occupied)
	s.facts.draw(theirs.all, theirs.twice, ours.twice, theirs.by[board.Pawn],
		theirs.by[board.Knight]|theirs.by[board.Bishop], theirs.by[board.Rook],
		ours.all&own|diagonals&^own, v.lastAims&own|lines&^own)

	s.stride = uint32(strideEntries + stageOf[v.phase]*8*64*64)
	s.answer = uint32(answerEntries + v.lastArrival()*8*64)
	s.leaving = uint32(leavingEntries + dearest(p, v.survey.endangered()&own)*8*256)
	s.squares, s.flip = p.Squares(), uint32(v.flip)
}

// Glimpses describes each move, for training.
func (v *View) Glimpses(out []Glimpse, moves []board.Move) {
	var s scene
	v.scene(&s)
	for i, m := range moves {
		out[i] = s.glimpse(m)
	}
}

func (s *scene) glimpse(m board.Move) Glimpse {
	from, to := uint32(m.From()), uint32(m.To())
	kind, victim := uint32(s.squares[from].Kind()), uint32(s.squares[to].Kind())
	return Glimpse{
		s.stride + (kind*64+(from^s.flip))*64 + (to ^ s.flip),
		s.answer + kind*64 + (to ^ s.flip),
		s.leaving + kind*256 + uint32(s.facts[from]),
		landingEntries + (victim*8+kind)*256 + uint32(s.facts[to]),
	}
}

// SumGlimpses is Glimpses and the look-ups in one, as SumGlances is.
func (v *View) SumGlimpses(out []int32, moves []board.Move, table *[GlimpseEntries]byte) {
	var s scene
	v.scene(&s)
	sumGlimpses(out[:len(moves)], moves, &s, table)
}
