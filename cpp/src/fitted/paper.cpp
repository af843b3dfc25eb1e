// Written by python/training; do not edit.
#include "fitted/constants.hpp"

// clang-format off
const leffort::fitted::Constants<leffort::PaperEffort> leffort::fitted::paper{{
    3.77436e-02F, 1.35256e-02F, 3.75258e-03F, 7.29101e-03F, 3.75258e-02F, 5.15852e-01F, 5.27551e+00F
}, {
    4.30000e-01F, {
    -1.89569e+00F, -1.71786e+00F, -1.55608e+00F, -1.38603e+00F, -1.23802e+00F, -1.10168e+00F,
    -1.03746e+00F, -9.66234e-01F, -8.92676e-01F, -8.28241e-01F, -7.57314e-01F, -6.67145e-01F,
    -5.85551e-01F, -4.86186e-01F, -3.84822e-01F, -2.77907e-01F, -1.99819e-01F, -9.35977e-02F,
    3.00076e-02F, 1.59677e-01F, 3.14476e-01F, 4.42143e-01F, 5.35824e-01F, 7.39996e-01F, 8.64309e-01F
}}};
