// Multi-pattern regex scanning: `compile` turns rules into a program, and a `scanner` runs it.
#pragma once

#include <vyre/scan/lexer.hpp>
#include <vyre/scan/matcher.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/record_scanner.hpp>
#include <vyre/scan/scanner.hpp>
#include <vyre/scan/start_finder.hpp>
#include <vyre/scan/stream.hpp>
