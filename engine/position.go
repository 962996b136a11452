package engine

import "github.com/ccompress/ccompress/board"

const (
	// With more queens than this, one shallow search can follow exchanges
	// for minutes.
	maxQueens = 6
	// From here on, the fifty-move rule makes every score a draw.
	drawnPlies = 100
)

// CanScore reports whether it is safe to send a position to an engine. Engines
// check nothing, and size their tables for what a game can reach. What
// [board.ParseFEN] refuses is ruled out already.
//
// The answer is part of format 1: it tells the decoder which moves were coded
// with scores.
func CanScore(pos *board.Position) bool {
	return couldArise(pos, board.White) && couldArise(pos, board.Black) &&
		pos.Checkers().Count() <= 2 &&
		pos.All(board.Queen).Count() <= maxQueens &&
		pos.QuietPlies() < drawnPlies
}

// couldArise reports whether a side has one king, and no more other pieces than
// its eight pawns could have become.
func couldArise(pos *board.Position, c board.Color) bool {
	count := func(k board.Kind) int { return pos.Pieces(c, k).Count() }
	promoted := max(count(board.Knight)-2, 0) + max(count(board.Bishop)-2, 0) +
		max(count(board.Rook)-2, 0) + max(count(board.Queen)-1, 0)
	return count(board.King) == 1 && count(board.Pawn)+promoted <= 8
}
