package safefile

import (
	"io/fs"
	"os"
	"slices"
)

// A Set holds regular files, and knows them under any name or link.
type Set map[uint64][]fs.FileInfo

// Add adds the file that name leads to, if there is one.
func (s Set) Add(name string) {
	if info, err := os.Stat(name); err == nil {
		s.AddInfo(info)
	}
}

// AddInfo adds the file that info describes.
func (s Set) AddInfo(info fs.FileInfo) {
	if info.Mode().IsRegular() && !s.HasInfo(info) {
		s[fileKey(info)] = append(s[fileKey(info)], info)
	}
}

// Has reports whether name leads to a file of the set.
func (s Set) Has(name string) bool {
	info, err := os.Stat(name)
	return err == nil && s.HasInfo(info)
}

// HasInfo reports whether info describes a file of the set.
func (s Set) HasInfo(info fs.FileInfo) bool {
	return slices.ContainsFunc(s[fileKey(info)], func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
