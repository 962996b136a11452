package container

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

func intactTexts(data []byte) (texts []string, faults int, err error) {
	members, err := Scan(fileOf(data))
	for _, m := range members {
		faults += len(m.Faults)
		for _, found := range m.Blocks {
			b, err := found.Read(fileOf(data))
			if err != nil {
				return nil, 0, err
			}
			if !found.Damaged {
				texts = append(texts, string(b.Payload))
			}
		}
	}
	return texts, faults, err
}

func TestScanOfIntactArchive(t *testing.T) {
	data, want := joined(t)
	if got, faults, err := intactTexts(data); !slices.Equal(got, want) || faults > 0 || err != nil {
		t.Errorf("got %q, %d faults, %v", got, faults, err)
	}
}

// Whichever byte is wrong, missing or added, only the block that holds it is lost.
func TestScanLosesOnlyTheDamagedBlock(t *testing.T) {
	data, texts := joined(t)
	index, err := ReadIndex(fileOf(data))
	check(t, err)
	var entries []Entry
	for _, m := range index.Members {
		entries = append(entries, m.Blocks...)
	}
	for i := range data {
		want := slices.Clone(texts)
		if hit := slices.IndexFunc(entries, func(e Entry) bool { return e.Offset <= int64(i) && int64(i) < e.Offset+e.length }); hit >= 0 {
			want = slices.Delete(want, hit, hit+1)
		}
		for name, damaged := range map[string][]byte{
			"flipped": slices.Concat(data[:i], []byte{^data[i]}, data[i+1:]),
			"deleted": slices.Concat(data[:i], data[i+1:]),
			"added":   slices.Concat(data[:i], []byte{^data[i]}, data[i:]),
		} {
			got, faults, err := intactTexts(damaged)
			if !slices.Equal(got, want) && !slices.Equal(got, texts) || faults == 0 || err != nil {
				t.Errorf("byte %d %s: got %q, %d faults, %v; want %q", i, name, got, faults, err, want)
			}
		}
	}
}

func TestScanOfRearrangedBlocks(t *testing.T) {
	archives := rearranged(t)
	for name, want := range map[string]string{
		"dropped":       "[a][b]...][f]",
		"last dropped":  "[a][b][c][d][e...",
		"repeated":      "[a][b][c][d][e...][f]",
		"reordered":     "[a][b][c][d][e...][f]",
		"foreign first": "[c][d][e...][f]",
		"foreign":       "[a][b]...][f]",
		"foreign last":  "[a][b][c][d][e...",
		"foreign index": "[a][b][c][d][e...][f]",
		"garbage":       "[a][b][c][d][e...][f]",
	} {
		got, faults, err := intactTexts(archives[name])
		if strings.Join(got, "") != want || faults == 0 || err != nil {
			t.Errorf("%s: got %q, %d faults, %v", name, got, faults, err)
		}
	}
}

func TestScanTakesHeaderFromIndex(t *testing.T) {
	data := samples["blocks"].bytes(t)
	clear(data[:20])
	members, err := Scan(fileOf(data))
	check(t, err)
	if m := members[0]; m.Header != engineHeader || len(m.Blocks) != 4 || len(m.Index) != 4 {
		t.Errorf("got %+v", m)
	}
}

func TestScanOfOtherData(t *testing.T) {
	for _, data := range []string{"", "1. e4 e5", "\x89PNG"} {
		if _, err := Scan(fileOf([]byte(data))); !errors.Is(err, ErrNotArchive) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestScanOfFalseMarksEnds(t *testing.T) {
	huge := frame{Block: Block{Coding: Coding{1, Net}, Size: MaxBlockSize, Payload: make([]byte, 1<<20)}, link: link{blocks: 1}}
	data := append(samples["sole"].bytes(t), bytes.Repeat(huge.appendTo(nil)[:32], 1<<16)...)
	if got, faults, err := intactTexts(data); len(got) != 1 || faults == 0 || err != nil {
		t.Errorf("got %q, %d faults, %v", got, faults, err)
	}
}

func TestFrameLongerThanFileIsNotAllocated(t *testing.T) {
	huge := frame{Block: *blockOf(Coding{1, Net}, longText)}
	in := fieldsAt(fileOf(huge.appendTo(nil)[:100]), 0)
	if fr := in.frame(true); in.err != ErrTruncated || cap(fr.Payload) > 0 {
		t.Errorf("allocated %d bytes: %v", cap(fr.Payload), in.err)
	}
}
