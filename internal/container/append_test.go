package container

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func tempFile(t *testing.T) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), "archive"))
	check(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func replace(t *testing.T, file *os.File, data []byte) {
	check(t, file.Truncate(0))
	_, err := file.WriteAt(data, 0)
	check(t, err)
}

func contents(t *testing.T, file *os.File) []byte {
	data, err := os.ReadFile(file.Name())
	check(t, err)
	return data
}

func TestAppendIsInvisibleUntilCommit(t *testing.T) {
	old, added := samples["sole"], samples["blocks"]
	file := tempFile(t)
	replace(t, file, old.bytes(t))
	appendix, err := Append(file)
	check(t, err)
	for _, b := range added.bytes(t) {
		_, err := appendix.Write([]byte{b})
		check(t, err)
		wantTexts(t, contents(t, file), old.texts)
	}
	if got, err := io.ReadAll(appendix.Reader()); !bytes.Equal(got, added.bytes(t)) {
		t.Errorf("read back %x, %v", got, err)
	}
	check(t, appendix.Commit())
	wantTexts(t, contents(t, file), slices.Concat(old.texts, added.texts))
}

func TestAppendReplacesUnfinishedOne(t *testing.T) {
	data := samples["sole"].bytes(t)
	file := tempFile(t)
	replace(t, file, slices.Concat(data, []byte(pendingMark), make([]byte, 1000)))
	appendix, err := Append(file)
	check(t, err)
	samples["sole"].writeTo(t, appendix)
	check(t, appendix.Commit())
	if got := contents(t, file); !bytes.Equal(got, slices.Concat(data, data)) {
		t.Errorf("got %x", got)
	}
}

func TestAppendLeavesDamagedArchiveAlone(t *testing.T) {
	data := samples["blocks"].bytes(t)
	file := tempFile(t)
	for name, damaged := range map[string][]byte{
		"truncated":                   data[:len(data)-1],
		"joined to an unfinished one": slices.Concat(data, []byte(pendingMark), data[markSize:50], data),
	} {
		wantFault(t, name, damaged, ErrDamaged, ErrTruncated)
		replace(t, file, damaged)
		if _, err := Append(file); !IsFault(err) || !bytes.Equal(contents(t, file), damaged) {
			t.Errorf("%s: changed, or wrong error %v", name, err)
		}
	}
}

func TestResumeFromEveryCut(t *testing.T) {
	file := tempFile(t)
	for _, m := range []sample{samples["empty"], samples["sole"], samples["blocks"]} {
		want := m.bytes(t)
		for n := range len(want) + 1 {
			replace(t, file, want[:n])
			w, kept, err := Resume(file, m.header)
			check(t, err)
			m.finish(t, w, len(kept))
			if got := contents(t, file); !bytes.Equal(got, want) {
				t.Fatalf("from %d bytes: got %x, want %x", n, got, want)
			}
		}
	}
}

func TestResumeRefusesOtherFiles(t *testing.T) {
	file := tempFile(t)
	for _, data := range [][]byte{samples["blocks"].bytes(t), []byte("1. e4 e5")} {
		replace(t, file, data)
		if _, _, err := Resume(file, Header{Coding: Coding{1, Net}}); !errors.Is(err, ErrCannotResume) {
			t.Errorf("%q: %v", data, err)
		}
	}
}
