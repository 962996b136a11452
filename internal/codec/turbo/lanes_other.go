//go:build purego || !amd64

package turbo

func pickMoves(lanes []*lane) (special uint) { return pickMovesGeneric(lanes) }
func playMoves(lanes []*lane)                { playMovesGeneric(lanes) }
func (p *position) finish(m plainMove) move  { return p.finishGeneric(m) }
