// The JSON in a page. docs/studying.md and docs/logs.md say what the keys mean.

interface Place { line: number; column: number }

interface PlannedCall extends Place {
  caller: string; callee: string;
  file?: string; // Only for code from eval() or defineFunction().
  // At the most frequent site of each of the most called callees.
  calls_left?: number; callee_flag?: string;
  depth: number; size: number; frequency: number;
  fate: "inlined" | "refused" | "indirect"; reason: string; decider: string;
  figures: Record<string, number>;
  spent?: number; searched?: boolean; flag?: string; force_flag?: string;
  margin?: { parameter: string; limit: number; needed: number };
  spenders?: { callee: string; size: number; sites: number }[];
}

interface Compilation {
  id: number; root: string; function: string; outcome: string;
  root_size: number; size: number; budget: number;
  calls: PlannedCall[];
}

// A listener's record, whose keys depend on its `event`.
type LogRecord = Record<string, any>;

interface TraceEvent {
  ph: "M" | "X" | "C" | "i"; name: string; tid: number; ts: number; dur: number; args: LogRecord;
}

// A line of `text` for each instruction, and the graph's line that it is for; 0 for none.
type MachineCode = { text: string; graph_rows: number[] } | { error: string };

// Where a line of a graph comes from: a line, which is 0 if there is none in the program's file; a
// column; and an index in the compilation's calls, which is -1 for the root.
type Origin = [number, number, number];

interface Code {
  graph: { text: string; origins: Origin[] }; quick?: MachineCode; gcc?: MachineCode;
}

// The calls and loop iterations that each tier has run so far.
interface Sample { time_ns: number; interpreted: number; quick: number; gcc: number }

// What the command line held, but for the options that only choose what is shown.
interface Given { options: string[]; files: string[]; words: string[] }

interface RunData {
  command: "report"; trifle: string; jit: "gcc" | "quick" | "sim" | "off";
  status: number; failed: boolean;
  source: {
    path: string; name: string; text: string;
    functions: { name: string; line: number }[]; sites: Place[];
  };
  explanation: { policy: string; compilations: Compilation[] };
  code: Record<number, Code | undefined>; // By compilation.
  samples?: Sample[]; // The simulator has `warm-up` records instead.
  timeline: { traceEvents: TraceEvent[] };
}

type Phase = "" | "first_" | "steady_";
type Ratios = Partial<Record<`${Phase}ratio${"" | "_low" | "_high"}`, number | null>> &
  Partial<Record<`${Phase}verdict`, string>>;

type Measure =
  | "time_ms" | "first_ms" | "steady_ms" | "compile_ms" | "code_bytes" | "calls_left" | "deopts";

interface Result extends Partial<Record<Measure, number | null>>, Ratios {
  variant: string; series?: string; values?: Record<string, number>;
  min_ms: number; max_ms: number;
}

interface Disagreement extends Place {
  caller: string; callee: string; code: string; calls: number;
  fates: Record<string, Fate>;
  reasons: Record<string, string | undefined>; inlining_reasons: Record<string, string | undefined>;
}

interface Program {
  file: string; results: Result[]; disagreements: Disagreement[];
  output: {
    same: boolean | null; varying_lines: number;
    line?: number; sides?: { variant: string; text: string }[];
  };
}

interface Experiment {
  command: "compare" | "sweep"; simulated: boolean; runs: number; repeat: number; complete: boolean;
  lost: { file: string; flags: string; reason: string }[]; warming_up: string[];
  policy?: string; varied?: string[]; variants: Result[]; programs: Program[];
}
