// What R is told of a plan, for explainGpu(), and of a task that failed.
#pragma once

#include "compiler/compile.h"
#include "glue/glue.h"
#include "tasks/runner.h"

namespace clmonte {

SEXP describe_plan(const compiler::CompiledTask& task, const codegen::TaskPlan& plan,
                   const compiler::Decisions& decisions, const Context& context);
SEXP describe_failure(const compiler::CompiledTask& task, const tasks::FailureRecord& record);

}  // namespace clmonte
