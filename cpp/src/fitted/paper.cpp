// Written by python/training; do not edit.
#include "fitted/constants.hpp"

// clang-format off
const leffort::fitted::Constants<leffort::PaperEffort> leffort::fitted::paper{{
    2.00000e-02F, 2.00000e-02F, 1.00000e-03F, 6.50000e-02F, 1.00000e-02F
}, {
    5.00000e-01F, 0.00000e+00F, {
    -4.00000e+00F, -3.83333e+00F, -3.66667e+00F, -3.50000e+00F, -3.33333e+00F, -3.16667e+00F,
    -3.00000e+00F, -2.83333e+00F, -2.66667e+00F, -2.50000e+00F, -2.33333e+00F, -2.16667e+00F,
    -2.00000e+00F, -1.83333e+00F, -1.66667e+00F, -1.50000e+00F, -1.33333e+00F, -1.16667e+00F,
    -1.00000e+00F, -8.33333e-01F, -6.66667e-01F, -5.00000e-01F, -3.33333e-01F, -1.66667e-01F,
    0.00000e+00F
}}};
