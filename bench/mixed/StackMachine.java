/** A bytecode interpreter: one switch in a loop, over an int array. */
public class StackMachine extends Harness {
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MUL = 4, XOR = 5, SHIFT = 6, LESS = 7, JUMP_IF = 8, HALT = 9;
    final int[] code = {
        LOAD, 1, PUSH, 33, MUL, LOAD, 0, XOR, LOAD, 1, PUSH, 7, SHIFT, ADD, STORE, 1,
        LOAD, 0, PUSH, 1, ADD, STORE, 0, LOAD, 0, PUSH, 2000, LESS, JUMP_IF, 0, HALT,
    };

    @Override long step(int n) {
        int[] stack = new int[8], variables = {0, n};
        for (int pc = 0, sp = 0; ; ) {
            switch (code[pc++]) {
                case PUSH -> stack[sp++] = code[pc++];
                case LOAD -> stack[sp++] = variables[code[pc++]];
                case STORE -> variables[code[pc++]] = stack[--sp];
                case ADD -> stack[--sp - 1] += stack[sp];
                case MUL -> stack[--sp - 1] *= stack[sp];
                case XOR -> stack[--sp - 1] ^= stack[sp];
                case SHIFT -> stack[--sp - 1] >>>= stack[sp];
                case LESS -> stack[--sp - 1] = stack[sp - 1] < stack[sp] ? 1 : 0;
                case JUMP_IF -> pc = stack[--sp] != 0 ? code[pc] : pc + 1;
                default -> { return variables[1]; }
            }
        }
    }

    public static void main(String[] args) throws Exception { new StackMachine().measure(args, 700); }
}
