//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// AVX512 is true of Ice Lake, Zen 4 and later processors. Earlier ones with
// 512-bit vectors lack the byte instructions, and slow down to use the rest.
var AVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL &&
	cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512VNNI &&
	cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
