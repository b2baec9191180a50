// Rough counts of the instructions and the memory that statements take.
#pragma once

#include <functional>
#include <unordered_map>

#include "ir/nodes.h"

namespace clmonte::codegen {

// A guess for lengths and loop counts that only the run will tell.
constexpr double kUnknownLength = 64;

constexpr double kUnknownWork = 64 * kUnknownLength;

// What a statement takes without its loop, its body and the elements of its vector.
double own_work(const ir::Statement& statement);

// How many elements a statement goes through or makes room for, if any.
ir::Expr length_of(const ir::Statement& statement);

// The loads and stores of scratch memory: for each of a statement's elements, and in a whole block.
double accesses_of(const ir::Statement& statement);
double likely_accesses(const ir::Block& block);

// A first guess at the cells that a vector of this length needs.
double likely_room(ir::Expr length);

// The bound on a length, if it has one.
double likely(ir::Expr length, double otherwise = kUnknownLength);
double likely_rounds(const ir::Statement& loop);

// Gives what a statement costs, in place of `usual`.
using Discount = std::function<double(const ir::Statement& statement, double usual)>;

// What one work item is likely to spend on the block.
double likely_work(const ir::Block& block, const Discount& discount = nullptr);

// A first guess at the scratch cells of those arrays in the block that are newer than `since`.
double likely_cells(const ir::Block& block, ir::Serial since = 0);

// The loops that count their work as they run, each with the cost of one round or element.
using Meters = std::unordered_map<const ir::Statement*, double>;

// Those that may take more than `lump` instructions. The others are counted with what holds them.
Meters choose_meters(const ir::Block& body, double lump);

}  // namespace clmonte::codegen
