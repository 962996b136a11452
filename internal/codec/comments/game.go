package comments

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/moves"
)

// A game is a main line, with what clocks and evals are predicted from.
type game struct {
	*moves.Coded
	plies []ply
}

// A ply describes one move.
type ply struct {
	piece    board.Kind
	captured board.Kind
	retakes  bool // on the square of the last move
	checks   bool
	balance  int16 // White's lead in material afterwards, in pawns
	material int16 // of both sides afterwards
	surprise int32 // in 256ths of a bit
	doubt    int32
}

var pawnsWorth = [...]int{board.Pawn: 1, board.Knight: 3, board.Bishop: 3, board.Rook: 5, board.Queen: 9, board.King: 0}

func (g *game) replay(source *moves.Coded) {
	g.Coded, g.plies = source, g.plies[:0]
	position, last := source.Start, board.NoMove
	balance, material := weighMaterial(&position)
	for i, move := range source.Moves {
		p := ply{surprise: int32(source.Plies[i].Surprise), doubt: int32(source.Plies[i].Doubt)}
		if move != board.NullMove && !move.IsCastling() {
			p.piece, p.captured = position.At(move.From()).Kind(), position.At(move.To()).Kind()
			p.retakes = last != board.NoMove && last.To() == move.To()
		}
		position.Play(move)
		if position.QuietPlies() == 0 {
			balance, material = weighMaterial(&position)
		}
		p.checks, p.balance, p.material = position.InCheck(), int16(balance), int16(material)
		g.plies, last = append(g.plies, p), move
	}
}

func weighMaterial(p *board.Position) (balance, total int) {
	for kind := board.Pawn; kind < board.King; kind++ {
		balance += pawnsWorth[kind] * lead(p, kind)
		total += pawnsWorth[kind] * p.All(kind).Count()
	}
	return balance, total
}

// lead returns how many more pieces of a kind White has than Black.
func lead(p *board.Position, kind board.Kind) int {
	return p.Pieces(board.White, kind).Count() - p.Pieces(board.Black, kind).Count()
}

// at returns ply i, or the nearest that there is. The game must have one.
func (g *game) at(i int) *ply { return &g.plies[max(0, min(i, len(g.plies)-1))] }

func (g *game) mover(i int) board.Color { return g.Start.Turn() ^ board.Color(i&1) }

// pliesAfter returns how many moves follow ply i.
func (g *game) pliesAfter(i int) int { return len(g.plies) - 1 - i }

// outcome returns 0 if side lost, 2 if it won, and otherwise 1.
func (g *game) outcome(side board.Color) int {
	return 1 + sense(side)*(btoi(g.Result == moves.WhiteWins)-btoi(g.Result == moves.BlackWins))
}

func (g *game) rating(side board.Color) int { return g.Players.Ratings[side] }

// sense turns a figure for White into one for side.
func sense(side board.Color) int { return 1 - 2*int(side) }

// action sorts a move by its piece and what it takes, into actions classes.
func (p *ply) action() int {
	return int(p.piece)*3 + btoi(p.captured != board.NoKind) + btoi(p.retakes)
}

const actions = 7 * 3
