// In a terminal, Node's test runner sets FORCE_COLOR. Programs that tests start would then colour what they print.
delete process.env.FORCE_COLOR;
