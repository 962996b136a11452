package block

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/cut"
)

var (
	errDamaged  = errors.New("the payload does not decode to its block")
	errTooLarge = errors.New("the block exceeds the format's limits")
)

// streams are the parts of a payload that is not stored. Each can be decoded
// for the first games alone.
type streams struct{ earlyTags, mainLines, rest []byte }

func (s streams) payload() []byte {
	payload := binary.AppendUvarint(nil, storedMark+1+uint64(len(s.earlyTags)))
	payload = binary.AppendUvarint(payload, uint64(len(s.mainLines)))
	return slices.Concat(payload, s.earlyTags, s.mainLines, s.rest)
}

func splitPayload(payload []byte) (s streams, err error) {
	earlyTags, n := binary.Uvarint(payload)
	if n <= 0 {
		return s, errDamaged
	}
	earlyTags, payload = earlyTags-storedMark-1, payload[n:]
	mainLines, n := binary.Uvarint(payload)
	if n <= 0 {
		return s, errDamaged
	}
	if payload = payload[n:]; earlyTags > uint64(len(payload)) || mainLines > uint64(len(payload))-earlyTags {
		return s, errDamaged
	}
	return streams{payload[:earlyTags], payload[earlyTags:][:mainLines], payload[earlyTags+mainLines:]}, nil
}

// codeEncoding codes the first value of the first stream.
func codeEncoding(c *coder.Coder, e cut.Encoding) cut.Encoding {
	weights := [cut.Encodings]uint32{cut.Bytewise: 62, cut.UTF16LE: 1, cut.UTF16BE: 1}
	return cut.Encoding(c.Weighted(int(e), weights[:], 64))
}

// maxGames and maxPlies bound the work that a damaged payload can ask for.
func maxGames(size int) int { return min(size, cut.MaxGames) }
func maxPlies(size int) int { return size / len("e4") }
