//go:build purego || !amd64

package turbo

func pickMoves(lanes []*lane) (special uint) { return pickMovesPlain(lanes) }
func playMoves(lanes []*lane)                { playMovesPlain(lanes) }
func (p *position) finish(m plainMove) move  { return p.finishPlain(m) }
