package ir

import (
	"fmt"
	"math"
	"strings"
)

// String lists the program, one instruction to a line.
func (p *Program) String() string {
	var out strings.Builder
	depth := 0
	for v, in := range p.Code {
		if in.Op <= Input {
			continue
		}
		if in.Op == End || in.Op == Repeat {
			depth--
		}
		out.WriteString(strings.Repeat("  ", max(depth, 0)))
		if in.Op.HasResult() {
			fmt.Fprintf(&out, "v%d = ", v)
		}
		out.WriteString(strings.Join(p.words(in), " ") + "\n")
		if in.Op == If || in.Op == Loop {
			depth++
		}
	}
	return out.String()
}

func (p *Program) words(in Instruction) []string {
	words := []string{in.Op.String()}
	switch in.Op {
	case Load, Store:
		words = append(words, p.Columns[in.Immediate].Name)
	case Fetch:
		words = append(words, Element(in.Immediate).String())
	case Local:
		words = append(words, fmt.Sprint(in.Immediate))
	case Call, Fallback:
		words = append(words, in.Helper.Name)
	}
	for _, arg := range in.Args {
		words = append(words, p.operand(arg))
	}
	if in.Exit != NoExit {
		words = append(words, fmt.Sprintf("exit#%d", in.Exit))
	}
	return words
}

func (p *Program) operand(v Value) string {
	switch in := p.Code[v]; {
	case in.Op == Input:
		return "$" + p.Sources[in.Immediate].Name
	case in.Op != Const:
		return fmt.Sprintf("v%d", v)
	case in.Immediate == On:
		return "on"
	case math.IsNaN(Float(in.Immediate)) || in.Immediate != 0 && in.Immediate < 1<<52:
		return fmt.Sprintf("%#x", in.Immediate) // it can hardly be meant as a float
	default:
		return fmt.Sprint(Float(in.Immediate))
	}
}
