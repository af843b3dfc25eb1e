// Written by python/training; do not edit.
#include "fitted/constants.hpp"

// clang-format off
const leffort::fitted::Constants<leffort::PaperEffort> leffort::fitted::paper{{
    4.00000e-02F, 2.00000e-02F, 1.00000e-03F, 1.70000e-02F, 3.50000e-02F, 6.00000e-01F
}, {
    5.00000e-01F, {
    -3.00000e+00F, -2.87500e+00F, -2.75000e+00F, -2.62500e+00F, -2.50000e+00F, -2.37500e+00F,
    -2.25000e+00F, -2.12500e+00F, -2.00000e+00F, -1.87500e+00F, -1.75000e+00F, -1.62500e+00F,
    -1.50000e+00F, -1.37500e+00F, -1.25000e+00F, -1.12500e+00F, -1.00000e+00F, -8.75000e-01F,
    -7.50000e-01F, -6.25000e-01F, -5.00000e-01F, -3.75000e-01F, -2.50000e-01F, -1.25000e-01F,
    0.00000e+00F
}}};
