// Package ccompress compresses chess games in PGN, and gives back every byte.
//
// [NewWriter] and [NewReader] work on streams, as in compress/gzip. They take
// any bytes: what is not PGN only compresses less well. [OpenArchive] reads
// games from a file by number, without decoding the rest. For one game or
// position in a database row, see [EncodeGame] and [EncodePosition].
//
// The same text and options give the same archive on any machine, with any
// number of threads, and later releases read the archives of earlier ones.
// Archives that are joined end to end form an archive of the joined texts.
package ccompress

import "github.com/ccompress/ccompress/internal/archive"

// Errors to test for with [errors.Is]. The errors that are returned add the
// details, such as the block that is damaged or the engine that is needed.
var (
	// ErrNotArchive means that the data does not begin as an archive does.
	ErrNotArchive = archive.ErrNotArchive

	// ErrTooNew means that the archive needs a later release.
	ErrTooNew = archive.ErrTooNew

	// ErrDamaged means that the archive was altered, or has trailing garbage.
	ErrDamaged = archive.ErrDamaged

	// ErrTruncated means that the archive ends too soon. It also matches
	// [io.ErrUnexpectedEOF].
	ErrTruncated = archive.ErrTruncated

	// ErrWrongEngine means that the engine which wrote the archive is not at
	// hand: see [WithEngine].
	ErrWrongEngine = archive.ErrWrongEngine

	// ErrWrongModel means that the archive was written with weights that were
	// not given: see [WithModel].
	ErrWrongModel = archive.ErrWrongModel

	// ErrOutputLimit means that the text is longer than [WithMaxOutput] allows.
	ErrOutputLimit = archive.ErrOutputLimit

	// ErrNoGame means that the archive has no game of that number.
	ErrNoGame = archive.ErrNoGame
)
