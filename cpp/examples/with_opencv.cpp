// Passes a cv::Mat in and gets one out, copying neither.
#include <iostream>
#include <leffort/segment.hpp>
#include <opencv2/imgcodecs.hpp>

int main(int count, char** arguments) try {
    if (count != 3) throw std::invalid_argument("usage: with_opencv PHOTO LABELS.png");
    const cv::Mat photo = cv::imread(arguments[1]);
    if (photo.empty()) throw std::runtime_error("cannot read the photo");

    const auto view = leffort::RgbView::bgr(photo.data, photo.cols, photo.rows,
                                            static_cast<std::ptrdiff_t>(photo.step));
    leffort::Labels labels = leffort::segment(view).cut_to_count(20);
    const cv::Mat regions(labels.height(), labels.width(), CV_32S, labels.data());

    return cv::imwrite(arguments[2], cv::Mat_<std::uint16_t>(regions)) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
