// Package container frames compressed blocks as an archive, and finds them
// again. It knows no chess: a payload is opaque, and a game is only a thing
// to count.
//
// An archive is one or more members. A member is a header, its blocks, an
// index and a footer; docs/format.md gives every byte. [Writer] and [Reader]
// work on streams, [ReadIndex] and [Scan] on files, and [Append] adds a
// member in place.
package container

import (
	"errors"
	"fmt"
	"io"
)

// Limits of the format. A reader checks them before it allocates.
const (
	MaxBlockSize  = 16 << 20 // bytes of text in a block
	MaxBlockGames = 1 << 16  // games in a block
	maxExtension  = 8 << 20  // bytes in a block's extension
	maxBlocks     = 1 << 22  // blocks in a member
	MaxDepth      = 20
	MaxHash       = 64 // MiB
	MaxEngineName = 64 // bytes
)

// The marks that begin frames. Those that Scan looks for share a first byte.
// The pending mark differs from the magic in every byte, so that a little
// damage cannot turn a member into an unfinished append.
const (
	markSize    = 4
	magic       = "\x89CCZ"
	blockMark   = "\x89BLK"
	indexMark   = "\x89IDX"
	pendingMark = "\xc1ccz"
)

// The faults of an archive. ErrTruncated also matches io.ErrUnexpectedEOF.
var (
	ErrNotArchive       = errors.New("not a ccompress archive")
	ErrTooNew           = errors.New("archive is too new for this release")
	ErrDamaged          = errors.New("archive is damaged")
	ErrTruncated  error = truncatedError{}
)

type truncatedError struct{}

func (truncatedError) Error() string { return "archive is truncated" }
func (truncatedError) Unwrap() error { return io.ErrUnexpectedEOF }

// A Place names a part of an archive in messages.
type Place struct {
	Block  int64 // counted from 1 over all members; 0 for any other part
	Offset int64
	part   string
}

func (p Place) String() string {
	if p.Block > 0 {
		return fmt.Sprintf("block %d at offset %d", p.Block, p.Offset)
	}
	return fmt.Sprintf("%s at offset %d", p.part, p.Offset)
}

// Damaged returns an ErrDamaged that names p and the cause.
func (p Place) Damaged(cause string) error {
	return fmt.Errorf("%w: %v: %s", ErrDamaged, p, cause)
}

// A flaw is the cause of damage, found by code that does not know its Place.
type flaw string

func (f flaw) Error() string { return string(f) }

const errChecksum = flaw("checksum mismatch")

// explain turns an error met while reading the part at p into one for users.
func (p Place) explain(err error) error {
	if cause, ok := errors.AsType[flaw](err); ok {
		return p.Damaged(string(cause))
	}
	if err == ErrTruncated {
		return fmt.Errorf("%w: %v is incomplete", err, p)
	}
	return err
}

// IsFault reports whether err is the archive's fault, not its medium's.
func IsFault(err error) bool {
	_, flawed := errors.AsType[flaw](err)
	return flawed || errors.Is(err, ErrDamaged) || errors.Is(err, ErrTruncated) ||
		errors.Is(err, ErrTooNew) || errors.Is(err, ErrNotArchive)
}
