# Makes the man page from its frame and the text of --help.
# usage: cmake -DHELP=FILE -DFRAME=FILE -DPAGE=FILE -DVERSION=N -P ManPage.cmake

file(READ "${HELP}" help)
string(REGEX MATCH "\n(Output:.*)\nExamples:\n(.*)\n\nExit" help "${help}")
string(REPLACE "-" "\\-" OPTIONS "\n${CMAKE_MATCH_1}")
string(REPLACE "-" "\\-" EXAMPLES "${CMAKE_MATCH_2}")
string(REGEX REPLACE "\n([A-Z][a-z]+):" "\n.SS \\1" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fP\n" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n[ \n]+" "\n" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)
configure_file("${FRAME}" "${PAGE}" @ONLY)
