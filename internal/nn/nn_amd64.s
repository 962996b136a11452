//go:build !purego

#include "textflag.h"

#define SPLAT16(value, x, y) MOVL $value, AX; VMOVD AX, x; VPBROADCASTW x, y

// func addRowsVector(sums []int16, t Table, rows []uint16)
TEXT ·addRowsVector(SB), NOSPLIT, $0-72
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), R8
	MOVQ t_base+24(FP), SI
	MOVQ rows_base+48(FP), R9
	MOVQ rows_len+56(FP), R10
	MOVQ R8, DX

strip:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	XORQ    CX, CX
	JMP     more

row:
	MOVWQZX   (R9)(CX*2), AX
	IMULQ     R8, AX
	VPMOVSXBW (SI)(AX*1), Y4
	VPMOVSXBW 16(SI)(AX*1), Y5
	VPMOVSXBW 32(SI)(AX*1), Y6
	VPMOVSXBW 48(SI)(AX*1), Y7
	VPADDW    Y4, Y0, Y0
	VPADDW    Y5, Y1, Y1
	VPADDW    Y6, Y2, Y2
	VPADDW    Y7, Y3, Y3
	INCQ      CX

more:
	CMPQ    CX, R10
	JLT     row
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	ADDQ    $128, DI
	ADDQ    $64, SI
	SUBQ    $64, DX
	JGT     strip
	VZEROUPPER
	RET

// ROW points r at the row named at the given offset from R9.
#define ROW(offset, r) MOVWQZX offset(R9), r; IMULQ R8, r; ADDQ SI, r

// DOT adds the products of the activations in Y4 and 32 weights of a row to sum.
#define DOT(r, sum) VPMADDUBSW (r)(CX*1), Y4, Y5; VPMADDWD Y14, Y5, Y5; VPADDD Y5, sum, sum

// NARROW adds the halves of Y0, shifts, and packs into the low words of X0.
#define NARROW VEXTRACTI128 $1, Y0, X1; VPADDD X1, X0, X0; VPSRAD X13, X0, X0; VPACKSSDW X0, X0, X0

// func dotRowsVector(out []int16, in []uint8, t Table, rows []uint16, shift uint)
TEXT ·dotRowsVector(SB), NOSPLIT, $0-104
	MOVQ  out_base+0(FP), DI
	MOVQ  in_base+24(FP), DX
	MOVQ  in_len+32(FP), R8
	MOVQ  t_base+48(FP), SI
	MOVQ  rows_base+72(FP), R9
	MOVQ  rows_len+80(FP), R10
	VMOVQ shift+96(FP), X13
	SPLAT16(1, X14, Y14)
	JMP   fours

four:
	ROW(0, AX)
	ROW(2, BX)
	ROW(4, R11)
	ROW(6, R12)
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	XORQ  CX, CX

columns4:
	VMOVDQU (DX)(CX*1), Y4
	DOT(AX, Y0)
	DOT(BX, Y1)
	DOT(R11, Y2)
	DOT(R12, Y3)
	ADDQ    $32, CX
	CMPQ    CX, R8
	JLT     columns4
	VPHADDD Y1, Y0, Y0
	VPHADDD Y3, Y2, Y2
	VPHADDD Y2, Y0, Y0
	NARROW
	VMOVQ   X0, (DI)
	ADDQ    $8, DI
	ADDQ    $8, R9
	SUBQ    $4, R10

fours:
	CMPQ R10, $4
	JGE  four
	JMP  ones

one:
	ROW(0, AX)
	VPXOR Y0, Y0, Y0
	XORQ  CX, CX

columns1:
	VMOVDQU (DX)(CX*1), Y4
	DOT(AX, Y0)
	ADDQ    $32, CX
	CMPQ    CX, R8
	JLT     columns1
	VPHADDD Y0, Y0, Y0
	VPHADDD Y0, Y0, Y0
	NARROW
	VPEXTRW $0, X0, (DI)
	ADDQ    $2, DI
	ADDQ    $2, R9

ones:
	DECQ R10
	JGE  one
	VZEROUPPER
	RET

// func clipVector(out []uint8, sums []int16)
TEXT ·clipVector(SB), NOSPLIT, $0-48
	MOVQ  out_base+0(FP), DI
	MOVQ  out_len+8(FP), DX
	MOVQ  sums_base+24(FP), SI
	VPXOR Y2, Y2, Y2

loop:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPSRAW    $1, Y0, Y0
	VPSRAW    $1, Y1, Y1
	VPACKSSWB Y1, Y0, Y0
	VPMAXSB   Y2, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $32, DI
	SUBQ      $32, DX
	JGT       loop
	VZEROUPPER
	RET

#define PRODUCT(offset, y) \
	VPMAXSW offset(SI), Y2, y; VPMAXSW offset(BX), Y2, Y5; \
	VPMINSW Y3, y, y; VPMINSW Y3, Y5, Y5; \
	VPMULLW Y5, y, y; VPADDW Y4, y, y; VPSRLW $9, y, y

// func pairVector(out []uint8, sums []int16)
TEXT ·pairVector(SB), NOSPLIT, $0-48
	MOVQ  out_base+0(FP), DI
	MOVQ  out_len+8(FP), DX
	MOVQ  sums_base+24(FP), SI
	LEAQ  (SI)(DX*2), BX
	VPXOR Y2, Y2, Y2
	SPLAT16(255, X3, Y3)
	SPLAT16(256, X4, Y4)

loop:
	PRODUCT(0, Y0)
	PRODUCT(32, Y1)
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $64, BX
	ADDQ      $32, DI
	SUBQ      $32, DX
	JGT       loop
	VZEROUPPER
	RET
