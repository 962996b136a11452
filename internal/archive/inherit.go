package archive

import (
	"cmp"
	"io"
	"math"

	"github.com/ccompress/ccompress/internal/container"
)

// The methods here fill in the options that the user left open from an archive
// that exists already. A Codec that is still zero afterwards is for Auto to choose.

// ForAppend keeps the format, so that whatever read the archive still does. It
// keeps a codec that needs no engine too: an archive that opens anywhere must
// not come to need one unasked.
func (o Options) ForAppend(a *Appendix) Options {
	o.Version = cmp.Or(o.Version, a.Version)
	if a.Follows != Engine {
		o.Codec = cmp.Or(o.Codec, a.Follows)
	}
	return o
}

// ForResume keeps the codec that an interrupted run began with.
func (o Options) ForResume(file io.ReaderAt) Options {
	if begun, err := container.NewReader(io.NewSectionReader(file, 0, math.MaxInt64)); err == nil {
		o.Codec = cmp.Or(o.Codec, begun.Header().Codec)
		if o.Codec == Engine { // whose best depth goes by the format
			o.Version = cmp.Or(o.Version, begun.Header().Version)
		}
	}
	return o
}

// ForRepack keeps the codec and the depth under which most of an archive's text
// is coded.
func (o Options) ForRepack(file *io.SectionReader) (Options, error) {
	index, err := container.ReadIndex(file)
	if err != nil {
		return o, err
	}
	type setting struct {
		codec Codec
		depth int
	}
	var commonest setting
	sizes := map[setting]int64{}
	for _, m := range index.Members {
		s := setting{m.Header.Codec, m.Header.Engine.Depth}
		if sizes[s] += m.Size; sizes[s] >= sizes[commonest] {
			commonest = s
		}
	}
	o.Codec, o.Depth = cmp.Or(o.Codec, commonest.codec), cmp.Or(o.Depth, commonest.depth)
	return o, nil
}
