//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func sumGlimpses(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte)
TEXT ·sumGlimpses(SB), NOSPLIT, $0-64
	MOVQ out_base+0(FP), DI
	MOVQ moves_base+24(FP), SI
	MOVQ moves_len+32(FP), CX
	MOVQ s+48(FP), R8
	MOVQ table+56(FP), R9
	MOVL scene_stride(R8), R10
	MOVL scene_answer(R8), R11
	MOVL scene_leaving(R8), R12
	ADDQ R9, R10
	ADDQ R9, R11
	ADDQ R9, R12
	JMP  more

move:
	MOVWLZX (SI)(CX*2), AX
	MOVL    AX, BX
	ANDL    $63, AX                        // from
	SHRL    $6, BX
	ANDL    $63, BX                        // to
	MOVBLZX scene_squares(R8)(AX*1), DX
	ANDL    $7, DX
	SHLL    $6, DX                         // kind*64

	MOVBLZX scene_facts(R8)(AX*1), R13
	LEAL    (R13)(DX*4), R13
	MOVBLSX (R12)(R13*1), R14

	MOVBLZX scene_squares(R8)(BX*1), R13
	MOVBLZX scene_facts(R8)(BX*1), R15
	ANDL    $7, R13
	SHLL    $11, R13
	LEAL    (R15)(DX*4), R15
	ADDL    R15, R13
	MOVBLSX const_landingEntries(R9)(R13*1), R13
	ADDL    R13, R14

	XORL    scene_flip(R8), AX
	XORL    scene_flip(R8), BX
	ADDL    DX, AX
	ADDL    BX, DX
	MOVBLSX (R11)(DX*1), DX
	SHLL    $6, AX
	ADDL    BX, AX
	MOVBLSX (R10)(AX*1), AX
	ADDL    DX, R14
	ADDL    AX, R14
	IMUL3L  $const_Unit, R14, R14
	MOVL    R14, (DI)(CX*4)

more:
	DECQ CX
	JGE  move
	RET
