package archive

import (
	"cmp"
	"fmt"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/format"
)

// Stats say what a Writer did. Of the blocks that Resume kept, only the games
// and the bytes are counted.
type Stats struct {
	block.Stats
	Version      format.Version
	InputBytes   int64
	OutputBytes  int64
	ResumedBytes int64 // the payloads that Resume kept
	GeneralBytes int64 // the text that turbo left to its general-purpose coder

	// FaultyBlocks are those that the codec failed on, and that were stored
	// instead. Fault is the first such failure. The archive is intact.
	FaultyBlocks int64
	Fault        error
}

// add adds what a codec has reported of other blocks.
func (s *Stats) add(other Stats) {
	s.Add(other.Stats)
	s.GeneralBytes += other.GeneralBytes
	s.FaultyBlocks += other.FaultyBlocks
	s.Fault = cmp.Or(s.Fault, other.Fault)
}

// Warning describes the Fault to users, if there is one.
func (s Stats) Warning() error {
	if s.Fault == nil {
		return nil
	}
	return fmt.Errorf("the archive is intact, but %d of its blocks could not be compressed, which may be a bug in ccompress: %w", s.FaultyBlocks, s.Fault)
}
