# Another project. check.sh adds examples/smallest.c.
cmake_minimum_required(VERSION 3.18)
project(user C CXX)
find_package(tilewright 0.1 REQUIRED)

add_executable(from-c smallest.c)
target_link_libraries(from-c tilewright::tilewright)
add_executable(from-cpp main.cpp)
target_link_libraries(from-cpp tilewright::tilewright)
add_executable(from-static smallest.c)
target_link_libraries(from-static tilewright::static)
