package ccompress

import "github.com/ccompress/ccompress/internal/archive"

// SuggestCodec returns what the command's --codec auto chooses for a text when
// Stockfish is installed: [Engine] if the text is at most 8 MiB and its games
// suggest that this saves 3% or more, and otherwise [Net]. Of a longer text,
// any start that is over 8 MiB will do. A later release may choose differently.
//
// A [Writer] does not choose by itself, as its archives should not depend on
// what is installed.
func SuggestCodec(text []byte) Codec { return Codec(archive.Choose(text).Codec.String()) }
