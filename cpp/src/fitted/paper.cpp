// Written by python/training; do not edit.
#include "fitted/constants.hpp"

// clang-format off
const leffort::fitted::Constants<leffort::PaperEffort> leffort::fitted::paper{{
    3.36659e-02F, 1.59020e-02F, 3.00783e-03F, 1.14925e-02F, 3.07954e-02F, 3.93562e-01F
}, {
    2.10000e-01F, {
    -1.12072e+00F, -1.02144e+00F, -9.24926e-01F, -8.52336e-01F, -7.80242e-01F, -7.24966e-01F,
    -6.94393e-01F, -6.69194e-01F, -6.37639e-01F, -6.12765e-01F, -5.74249e-01F, -5.34795e-01F,
    -4.91700e-01F, -4.49161e-01F, -3.97950e-01F, -3.38133e-01F, -2.65348e-01F, -1.51122e-01F,
    -3.01532e-02F, 9.08529e-02F, 2.24987e-01F, 3.05001e-01F, 4.39586e-01F, 6.05055e-01F,
    7.72578e-01F
}}};
